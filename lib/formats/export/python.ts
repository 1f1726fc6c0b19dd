import type { Conversation } from '@/lib/conversation/conversation';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { lines, literal, namer, pascalCase } from './literal';
import { programOf, type Handler, type Program } from './program';
import type { Shape } from './shape';

const data = (value: Json): string =>
  literal(value, {
    indent: '    ',
    key: (key) => JSON.stringify(key),
    constant: (constant) => (constant === null ? 'None' : constant ? 'True' : 'False'),
  });

/** The SDK refuses a keyword that it does not know, so any other parameter goes in `extra_body`. */
const KEYWORDS = new Set([
  'model',
  'max_tokens',
  'system',
  'tool_choice',
  'thinking',
  'output_config',
  'stop_sequences',
  'container',
]);

const PRIMITIVES = {
  unknown: 'Any',
  string: 'str',
  integer: 'int',
  number: 'float',
  boolean: 'bool',
  null: 'None',
};

/** A whole tool-use loop over the official SDK. */
export function toPython(conversation: Conversation): string {
  const program = programOf(conversation);
  const { messages, version, handlers, followUps, notes } = program;
  const wordsFor = namer();
  const definitions = handlers.map((handler) => handlerCode(handler, wordsFor));
  const typing = ['Literal', 'NotRequired', 'TypedDict'].filter((name) =>
    definitions.some((code) => code.includes(name)),
  );
  return lines(
    '# pip install anthropic  (Python 3.11 or later)',
    '# ANTHROPIC_API_KEY=... python loop.py',
    'import sys',
    !program.inOrder && 'from concurrent.futures import ThreadPoolExecutor',
    `from typing import ${['Any', 'Callable', ...typing].join(', ')}`,
    '',
    'import anthropic',
    '',
    `MAX_REQUESTS = ${DEFAULT_REQUEST_LIMIT * (followUps.length + 1)}`,
    program.hasToolset && `NOT_EXECUTED = ${data(program.notExecuted)}`,
    '\n',
    'def main() -> None:',
    `    client = anthropic.Anthropic(default_headers={"anthropic-version": ${data(version)}})`,
    loopCode(program),
    '\n',
    runToolsCode(program),
    '\n',
    'ToolOutput = str | list[dict[str, Any]]',
    '\n',
    ...definitions,
    'HANDLERS: dict[str, Callable[..., ToolOutput]] = {',
    ...handlers.map(({ tool, words }) => `    ${data(tool)}: handle_${words.join('_')},`),
    '}',
    '',
    `request: dict[str, Any] = ${data(keywordArguments(program))}`,
    '',
    ...notes.map((note) => `# ${note}`),
    `messages: list[Any] = ${data(messages)}`,
    '',
    followUps.length > 0 &&
      lines(
        '# Each is sent when the turn before it has ended.',
        `follow_ups: list[Any] = ${data(followUps)}`,
        '',
      ),
    'if __name__ == "__main__":',
    '    main()',
  );
}

function keywordArguments({ params, tools, betas }: Program): JsonObject {
  const entries = Object.entries(params);
  const extra = entries.filter(([key]) => !KEYWORDS.has(key));
  return {
    ...Object.fromEntries(entries.filter(([key]) => KEYWORDS.has(key))),
    ...(betas.length > 0 && { betas }),
    ...(extra.length > 0 && { extra_body: Object.fromEntries(extra) }),
    ...(tools.length > 0 && { tools }),
  };
}

function handlerCode(
  { tool, words, input, isToolset, sample }: Handler,
  wordsFor: (text: string) => string[],
): string {
  const declarations: string[] = [];

  function typeOf(shape: Shape, hint: string): string {
    switch (shape.kind) {
      case 'constant':
        return `Literal[${data(shape.value)}]`;
      case 'union': {
        const values = shape.options.flatMap((option) =>
          option.kind === 'constant' ? [data(option.value)] : [],
        );
        if (values.length === shape.options.length) return `Literal[${values.join(', ')}]`;
        return [...new Set(shape.options.map((option) => typeOf(option, hint)))].join(' | ');
      }
      case 'list':
        return `list[${typeOf(shape.of, hint)}]`;
      case 'map':
        return `dict[str, ${typeOf(shape.of, hint)}]`;
      case 'record': {
        const name = `${pascalCase(wordsFor(hint))}Input`;
        const fields = shape.fields.map((field) => {
          const type = typeOf(field.shape, `${hint} ${field.name}`);
          return `    ${data(field.name)}: ${field.required ? type : `NotRequired[${type}]`},`;
        });
        // Unlike a class, this form takes any key: `from`, `max-age`.
        declarations.push(lines(`${name} = TypedDict("${name}", {`, ...fields, '})', '\n'));
        return name;
      }
      default:
        return PRIMITIVES[shape.kind];
    }
  }

  const type = typeOf(input, words.join(' '));
  return lines(
    ...declarations,
    `def handle_${words.join('_')}(args: ${type}${isToolset ? ', member: str' : ''}) -> ToolOutput:`,
    '    # Your code goes here. Whatever it raises goes to Claude as an error result.',
    sample === undefined
      ? `    raise NotImplementedError(${data(`${tool} is not implemented.`)})`
      : `    return ${data(sample)}`,
    '\n',
  );
}

function runToolsCode({ hasToolset, inOrder }: Program): string {
  return lines(
    `def run_tool(call: Any${hasToolset ? ', earlier: list[dict[str, Any]]' : ''}) -> dict[str, Any]:`,
    '    print(f"{call.name}({call.input})", file=sys.stderr)',
    '    result = {"type": "tool_result", "tool_use_id": call.id}',
    '    try:',
    hasToolset &&
      lines(
        '        if toolset := call.toolset_name:',
        '            result["toolset_name"] = toolset',
        '            if any(other.get("is_error") and other.get("toolset_name") == toolset for other in earlier):',
        '                return {**result, "content": NOT_EXECUTED[toolset], "is_error": True}',
        '            return {**result, "content": HANDLERS[toolset](call.input, call.name)}',
      ),
    '        if call.name not in HANDLERS:',
    '            raise LookupError(f"There is no tool named {call.name}.")',
    '        # Only a tool with "strict": True is sure to get input that fits its schema.',
    '        return {**result, "content": HANDLERS[call.name](call.input)}',
    '    except Exception as error:',
    '        return {**result, "content": f"{type(error).__name__}: {error}", "is_error": True}',
    '\n',
    'def run_tools(calls: list[Any]) -> list[dict[str, Any]]:',
    inOrder
      ? lines(
          '    # A call may depend on what the one before it did.',
          '    results: list[dict[str, Any]] = []',
          '    for call in calls:',
          `        results.append(run_tool(call${hasToolset ? ', results' : ''}))`,
          '    return results',
        )
      : lines('    with ThreadPoolExecutor() as pool:', '        return list(pool.map(run_tool, calls))'),
  );
}

function loopCode({ betas, hasContainer, hasResumption, followUps }: Program): string {
  const pauses = [
    'pause_turn',
    ...(betas.length > 0 ? ['compaction'] : []),
    ...(hasResumption ? ['server_timeout'] : []),
  ];
  return lines(
    '    for _ in range(MAX_REQUESTS):',
    '        # The SDK retries rate limits, overloads and dropped connections by itself.',
    `        with client.${betas.length > 0 ? 'beta.' : ''}messages.stream(messages=messages, **request) as stream:`,
    '            response = stream.get_final_message()',
    '        messages.append({"role": "assistant", "content": response.content})',
    '        if text := "".join(block.text for block in response.content if block.type == "text"):',
    '            print(text)',
    hasContainer &&
      lines(
        '        if response.container:',
        '            own, latest = request.get("container"), response.container.id',
        '            request["container"] = {**own, "id": latest} if isinstance(own, dict) else latest',
      ),
    hasResumption &&
      lines(
        '        details = response.to_dict().get("stop_details") or {}',
        '        token = (details.get("resumption") or {}).get("token")',
        '        request["extra_body"]["resumption"] = {"type": "enabled", **({"token": token} if token else {})}',
      ),
    '',
    '        match response.stop_reason:',
    '            case "tool_use":',
    "                # One user message answers every call. Server tools' calls get no result from you.",
    '                calls = [block for block in response.content if block.type == "tool_use"]',
    '                messages.append({"role": "user", "content": run_tools(calls)})',
    `            case ${pauses.map(data).join(' | ')}:`,
    '                pass  # The turn goes back as it is, with no user message.',
    '            case "end_turn" | "stop_sequence":',
    followUps.length > 0
      ? lines(
          '                if not follow_ups:',
          '                    return',
          '                messages.append({"role": "user", "content": follow_ups.pop(0)})',
        )
      : '                return',
    '            case reason:',
    '                # A call in a response that was cut off or refused must not be run, however whole it looks.',
    '                sys.exit(f"Stopped by {reason}.")',
    '    sys.exit(f"Not finished after {MAX_REQUESTS} requests.")',
  );
}
