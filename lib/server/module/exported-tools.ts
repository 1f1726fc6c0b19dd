// Finds the tools among a module's exports, and runs each as its own library would.
import type { Json, JsonObject } from '@/lib/protocol/json';
import { adaptAiSdkTool, isAiSdkTool, type AiSdkTool } from './ai-sdk-tool';
import type { OwnTool } from './messages';

/** The official SDK's runnable tool, of which a plain one has only `run`. All else is its definition. */
interface RunnableTool {
  readonly name: string;
  run?(input: unknown, context: object): unknown;
  parse?(input: unknown): unknown;
  close?(): unknown;
}

/** CommonJS puts the exports under `default`, and a list or an object may lie within those. */
const DEEPEST = 3;
const BUILT_IN_TYPE = /_\d{8}$/;
const RESULT_BLOCKS = new Set(['text', 'image', 'document', 'search_result', 'tool_reference']);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

const isRunnable = (value: unknown): value is RunnableTool =>
  isRecord(value) &&
  typeof value.name === 'string' &&
  (isRecord(value.input_schema) || (typeof value.type === 'string' && BUILT_IN_TYPE.test(value.type)));

const isTool = (value: unknown): value is RunnableTool | AiSdkTool => isRunnable(value) || isAiSdkTool(value);

const isCollection = (value: unknown): value is object =>
  Array.isArray(value) ||
  (isRecord(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value) as object | null));

/** Each tool with the key that it was found under. Lists and objects come first: theirs are the order and the names in use. */
function* toolsIn(collection: object, depth = 0): Generator<[RunnableTool | AiSdkTool, string | undefined]> {
  const entries: [string, unknown][] = Object.entries(collection);
  for (const [, value] of entries)
    if (depth < DEEPEST && isCollection(value) && !isTool(value)) yield* toolsIn(value, depth + 1);
  for (const [key, value] of entries) {
    const isName = !Array.isArray(collection) && !['default', 'module.exports'].includes(key);
    if (isTool(value)) yield [value, isName ? key : undefined];
    else if (
      isRecord(value) &&
      typeof value.name === 'string' &&
      typeof value.run === 'function' &&
      'description' in value
    )
      console.error(`${value.name} is left out, since it has no input_schema.`);
  }
}

/** By name. */
export async function toolsExportedBy(exports: object, path: string): Promise<Map<string, OwnTool>> {
  const keys = new Map<RunnableTool | AiSdkTool, string | undefined>();
  for (const [tool, key] of toolsIn(exports)) keys.set(tool, keys.get(tool) ?? key);

  const tools = new Map<string, OwnTool>();
  for (const [tool, key] of keys) {
    const name = isRunnable(tool) ? tool.name : key;
    if (name === undefined)
      throw new Error("An AI SDK tool has no name. Export it by name, or as an object's value.");
    if (tools.has(name)) throw new Error(`Two tools are named ${name}.`);
    const adapted = isRunnable(tool) ? adaptRunnable(tool) : await adaptAiSdkTool(tool, name, path);
    if (adapted) tools.set(name, { ...adapted, definition: asJson(adapted.definition) as JsonObject });
  }
  if (tools.size > 0) return tools;
  throw new Error(
    "It exports no tools. Export the SDK's runnable tools, the AI SDK's tool(), or { name, description, input_schema, run }.",
  );
}

/** As it would be sent, which leaves functions out. */
const asJson = (value: unknown): Json => JSON.parse(JSON.stringify(value)) as Json;

function adaptRunnable(tool: RunnableTool): OwnTool {
  const run: OwnTool['run'] = async ({ id, name, input }, signal, onThrow) => {
    const toolUse = { type: 'tool_use', id, name, input };
    try {
      const parsed = tool.parse ? tool.parse(input) : input;
      return { content: contentOf(await tool.run?.(parsed, { toolUse, toolUseBlock: toolUse, signal })) };
    } catch (error) {
      onThrow(error);
      // The user's copy of the SDK has a ToolError class of its own.
      if (error instanceof Error && error.name === 'ToolError' && 'content' in error)
        return { content: contentOf(error.content), isError: true };
      return { content: `Error: ${error instanceof Error ? error.message : String(error)}`, isError: true };
    }
  };
  return { definition: tool as unknown as JsonObject, run: tool.run && run, close: () => tool.close?.() };
}

function contentOf(output: unknown): Json | undefined {
  if (output === undefined || typeof output === 'string') return output;
  const isBlocks =
    Array.isArray(output) &&
    output.length > 0 &&
    output.every((item) => isRecord(item) && RESULT_BLOCKS.has(String(item.type)));
  return isBlocks ? asJson(output) : JSON.stringify(output);
}
