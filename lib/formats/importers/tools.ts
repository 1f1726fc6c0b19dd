import { DEFAULT_PARAMS } from '@/lib/conversation/setup';
import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { toolFromOpenAi } from '@/lib/protocol/openai';
import { TOOLS_FORMAT } from '../partial';
import type { InputFile } from '../importer';
import { addBody, lossReporter } from '../recorded';

const DATED_TYPE = /^[a-z_]+_20\d{6}$/;

const isSchema = (value: Json | undefined): boolean =>
  asObject(value).type === 'object' || isObject(asObject(value).properties);

/** A name and `parameters` alone could be a build job's. */
function isTool(item: Json): boolean {
  const { name, type, input_schema, inputSchema, parameters, function: nested } = asObject(item);
  if (type === 'function' && typeof (asObject(nested).name ?? name) === 'string') return true;
  return (
    (input_schema ?? inputSchema) !== undefined ||
    DATED_TYPE.test(asString(type)) ||
    (name !== undefined && isSchema(parameters))
  );
}

/** The tools of a value that is nothing else: one tool, a list, `{tools}` or an MCP `tools/list` response. */
export function toolsIn(value: Json): readonly Json[] | undefined {
  const holder = asObject(asObject(value).jsonrpc ? asObject(value).result : value);
  const listed = Object.keys(holder).every((key) => /^(?:tools|functions|nextCursor|_meta)$/.test(key));
  const items = isList(value) ? value : listed ? asList(holder.tools ?? holder.functions) : [value];
  return items.some(isTool) ? items : undefined;
}

function fromMcp({ name, description, inputSchema }: JsonObject): JsonObject {
  return withFields({}, { name, description, input_schema: inputSchema });
}

/** Among the Messages API's tools, one of another shape is a fault. A list of only such tools is converted. */
export function addTools(file: InputFile, found: readonly Json[]): void {
  const has = (key: string): boolean => found.some((tool) => key in asObject(tool));
  const from = has('input_schema')
    ? undefined
    : has('inputSchema')
      ? 'MCP'
      : (has('function') || has('parameters')) && 'OpenAI';
  if (from) lossReporter(`${from}'s tool definitions`, file);
  const tools = from ? found.map(asObject).map(from === 'MCP' ? fromMcp : toolFromOpenAi) : found;
  addBody(
    { ...file, begin: () => file.begin(TOOLS_FORMAT) },
    { request: { ...DEFAULT_PARAMS, tools } },
    'tools',
  );
}
