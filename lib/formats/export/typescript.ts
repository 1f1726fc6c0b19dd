import type { Conversation } from '@/lib/conversation/conversation';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import type { Json } from '@/lib/protocol/json';
import { lines, literal, pascalCase } from './literal';
import { programOf, type Handler, type Program } from './program';
import { propertyName, typescriptType } from './typescript-type';

const data = (value: Json): string =>
  literal(value, {
    indent: '  ',
    // Written plainly, this key would set the object's prototype.
    key: (key) => (key === '__proto__' ? '["__proto__"]' : propertyName(key)),
    constant: String,
  });

/** A whole tool-use loop over the official SDK. */
export function toTypeScript(conversation: Conversation): string {
  const program = programOf(conversation);
  const { params, tools, messages, betas, version, handlers, followUps, notes } = program;
  const sdk = betas.length > 0 ? 'Anthropic.Beta.Beta' : 'Anthropic.';
  const request = { ...params, ...(betas.length > 0 && { betas }), ...(tools.length > 0 && { tools }) };
  return lines(
    '// npm install @anthropic-ai/sdk',
    '// ANTHROPIC_API_KEY=... npx tsx loop.ts',
    'import Anthropic from "@anthropic-ai/sdk";',
    '',
    `const MAX_REQUESTS = ${DEFAULT_REQUEST_LIMIT * (followUps.length + 1)};`,
    '',
    `const client = new Anthropic({ defaultHeaders: { "anthropic-version": ${data(version)} } });`,
    '',
    mainCode(program),
    '',
    runToolCode(program, sdk),
    '',
    `type ToolOutput = ${sdk}ToolResultBlockParam["content"];`,
    '',
    ...handlers.map(handlerCode),
    `const handlers = new Map<string, (input: never, name: string) => Promise<ToolOutput>>([`,
    ...handlers.map(({ tool, words }) => `  [${data(tool)}, handle${pascalCase(words)}],`),
    ']);',
    '',
    `const request: Omit<Anthropic.${betas.length > 0 ? 'Beta.' : ''}MessageCreateParamsNonStreaming, "messages"> = ${data(request)};`,
    '',
    ...notes.map((note) => `// ${note}`),
    `const messages: ${sdk}MessageParam[] = ${data(messages)};`,
    '',
    followUps.length > 0 &&
      lines(
        '// Each is sent when the turn before it has ended.',
        `const followUps: ${sdk}MessageParam["content"][] = ${data(followUps)};`,
        '',
      ),
    'main().catch((error) => {',
    '  console.error(String(error));',
    '  process.exitCode = 1;',
    '});',
  );
}

function handlerCode({ tool, words, input, isToolset, sample }: Handler): string {
  const name = pascalCase(words);
  return lines(
    `type ${name}Input = ${typescriptType(input)};`,
    '',
    `async function handle${name}(input: ${name}Input${isToolset ? ', member: string' : ''}): Promise<ToolOutput> {`,
    '  // Your code goes here. Whatever it throws goes to Claude as an error result.',
    sample === undefined
      ? `  throw new Error(${data(`${tool} is not implemented.`)});`
      : `  return ${data(sample)};`,
    '}',
    '',
  );
}

function runToolCode({ hasToolset, notExecuted, inOrder }: Program, sdk: string): string {
  const result = `${sdk}ToolResultBlockParam`;
  return lines(
    hasToolset && `const NOT_EXECUTED: Record<string, string> = ${data(notExecuted)};\n`,
    `async function runTool(call: ${sdk}ToolUseBlock${hasToolset ? ', skip: boolean' : ''}): Promise<${result}> {`,
    '  console.error(`${call.name}(${JSON.stringify(call.input)})`);',
    `  const result = { type: "tool_result", tool_use_id: call.id${hasToolset ? ', toolset_name: call.toolset_name ?? undefined' : ''} } as const;`,
    hasToolset &&
      '  if (skip) return { ...result, content: NOT_EXECUTED[call.toolset_name!], is_error: true };',
    '  try {',
    `    const handler = handlers.get(${hasToolset ? 'call.toolset_name ?? ' : ''}call.name);`,
    '    if (!handler) throw new Error(`There is no tool named ${call.name}.`);',
    '    // Only a tool with `strict: true` is sure to get input that fits its schema.',
    '    return { ...result, content: await handler(call.input as never, call.name) };',
    '  } catch (error) {',
    '    return { ...result, content: String(error), is_error: true };',
    '  }',
    '}',
    inOrder &&
      lines(
        '',
        '/** A call may depend on what the one before it did. */',
        `async function runInOrder(calls: ${sdk}ToolUseBlock[]): Promise<${result}[]> {`,
        `  const results: ${result}[] = [];`,
        '  for (const call of calls) {',
        hasToolset &&
          '    const skip = results.some((result) => result.is_error && call.toolset_name && result.toolset_name === call.toolset_name);',
        `    results.push(await runTool(call${hasToolset ? ', skip' : ''}));`,
        '  }',
        '  return results;',
        '}',
      ),
  );
}

function mainCode({ betas, inOrder, hasContainer, hasResumption, followUps }: Program): string {
  const isBeta = betas.length > 0;
  return lines(
    'async function main(): Promise<void> {',
    '  for (let sent = 0; sent < MAX_REQUESTS; sent++) {',
    '    // The SDK retries rate limits, overloads and dropped connections by itself.',
    `    const response = await client.${isBeta ? 'beta.' : ''}messages.stream({ ...request, messages }).finalMessage();`,
    '    messages.push({ role: "assistant", content: response.content });',
    '    const text = response.content.map((block) => (block.type === "text" ? block.text : "")).join("");',
    '    if (text) console.log(text);',
    hasContainer &&
      lines(
        '    if (response.container) {',
        '      const { id } = response.container;',
        '      request.container = typeof request.container === "object" ? { ...request.container, id } : id;',
        '    }',
      ),
    hasResumption &&
      lines(
        '    const details = response.stop_details;',
        '    const resumption = details && "resumption" in details ? details.resumption : undefined;',
        '    const token = resumption && "token" in resumption ? resumption.token : undefined;',
        '    request.resumption = { type: "enabled", token };',
      ),
    '',
    '    switch (response.stop_reason) {',
    '      case "tool_use": {',
    "        // One user message answers every call. Server tools' calls get no result from you.",
    '        const calls = response.content.filter((block) => block.type === "tool_use");',
    `        messages.push({ role: "user", content: await ${inOrder ? 'runInOrder(calls)' : 'Promise.all(calls.map(runTool))'} });`,
    '        break;',
    '      }',
    isBeta && '      case "compaction":',
    hasResumption && '      case "server_timeout":',
    '      case "pause_turn":',
    '        // The turn goes back as it is, with no user message.',
    '        break;',
    '      case "end_turn":',
    '      case "stop_sequence":',
    followUps.length > 0
      ? lines(
          '        if (followUps.length === 0) return;',
          '        messages.push({ role: "user", content: followUps.shift()! });',
          '        break;',
        )
      : '        return;',
    '      default:',
    '        // A call in a response that was cut off or refused must not be run, however whole it looks.',
    '        throw new Error(`Stopped by ${response.stop_reason}.`);',
    '    }',
    '  }',
    '  throw new Error(`Not finished after ${MAX_REQUESTS} requests.`);',
    '}',
  );
}
