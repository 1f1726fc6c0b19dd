// A `tool()` of Vercel's AI SDK, as its Anthropic provider would define it and send its results.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { asSchema, Tool, ToolResultPart } from 'ai';
import type { ToolResult } from '@/lib/conversation/result-source';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { OwnTool } from './messages';

export type AiSdkTool = Tool<unknown, unknown>;

type Output = ToolResultPart['output'];
type Part = Extract<Output, { type: 'content' }>['value'][number];

/** Its schema is Zod's or another standard one, the AI SDK's own wrapper, or a function that gives one. */
export function isAiSdkTool(value: unknown): value is AiSdkTool {
  const schema: unknown = (value as Partial<AiSdkTool> | undefined)?.inputSchema;
  if (typeof schema === 'function') return true;
  return typeof schema === 'object' && schema !== null && ('~standard' in schema || 'jsonSchema' in schema);
}

/** The project's own copy, so that a schema comes out as the project sends it. */
async function aiSdkOf(path: string): Promise<{ asSchema: typeof asSchema }> {
  const require = createRequire(path);
  const isRequired = require.resolve('ai') in require.cache;
  return isRequired ? require('ai') : import(import.meta.resolve('ai', pathToFileURL(path).href));
}

export async function adaptAiSdkTool(
  tool: AiSdkTool,
  name: string,
  path: string,
): Promise<OwnTool | undefined> {
  if (tool.type?.startsWith('provider')) {
    console.error(`${name} is left out, since its provider defines it. Add it as a built-in tool.`);
    return undefined;
  }
  const schema = (await aiSdkOf(path)).asSchema(tool.inputSchema);
  const options = tool.providerOptions?.anthropic ?? {};
  const definition = {
    name,
    description: tool.description,
    input_schema: await schema.jsonSchema,
    cache_control: options.cacheControl ?? options.cache_control,
    eager_input_streaming: options.eagerInputStreaming,
    strict: tool.strict,
    defer_loading: options.deferLoading,
    allowed_callers: options.allowedCallers,
    input_examples: tool.inputExamples?.map(({ input }) => input),
  } as JsonObject;

  const run: OwnTool['run'] = async ({ id: toolCallId, input: given }, abortSignal, onThrow) => {
    try {
      const checked = (await schema.validate?.(given)) ?? { success: true, value: given };
      if (!checked.success)
        return { content: `Invalid input for tool ${name}: ${checked.error.message}`, isError: true };
      const input = checked.value;
      const output = await lastOf(tool.execute?.(input, { toolCallId, messages: [], abortSignal }));
      if (tool.toModelOutput) return resultOf(await tool.toModelOutput({ toolCallId, input, output }));
      return { content: typeof output === 'string' ? output : JSON.stringify(output ?? null) };
    } catch (error) {
      onThrow(error);
      return { content: error instanceof Error ? error.message : String(error), isError: true };
    }
  };
  return { definition, run: tool.execute && run };
}

/** A handler may yield its progress. Only the last value goes to the model. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

function resultOf(output: Output): ToolResult {
  if (output.type === 'content') return { content: output.value.map(blockOf) };
  if (output.type === 'execution-denied') return { content: output.reason ?? 'The call was denied.' };
  const content = output.type.endsWith('json') ? JSON.stringify(output.value) : (output.value as string);
  return { content, ...(output.type.startsWith('error') && { isError: true }) };
}

function blockOf(part: Part): Json {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if ('url' in part)
    return { type: part.type === 'image-url' ? 'image' : 'document', source: { type: 'url', url: part.url } };
  if ('data' in part) {
    const source = { type: 'base64', media_type: part.mediaType, data: part.data };
    if (part.mediaType.startsWith('image/')) return { type: 'image', source };
    if (part.mediaType === 'application/pdf') return { type: 'document', source };
  }
  return { type: 'text', text: `[${part.type} left out: the API does not take it]` };
}
