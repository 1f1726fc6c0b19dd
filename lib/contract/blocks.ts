import { textBlock, typeOf } from '@/lib/protocol/blocks';
import { asObject, isList, isObject, textOrJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { insert, remove, type Fix } from './edits';
import { dropField, replaceWith, setField } from './fixes';
import { dotted, type Path } from './path';
import { apiPath, kindOfValue, wrongKind, type ValueKind } from './phrases';
import type { RuleFinding } from './rule';

/** The fields that each block needs, less those that have a rule of their own. */
const REQUIRED = new Map<Json | undefined, Readonly<Record<string, ValueKind>>>([
  ['text', { text: 'a string' }],
  ['image', { source: 'an object' }],
  ['document', { source: 'an object' }],
  ['tool_use', { name: 'a string' }],
  ['server_tool_use', { name: 'a string' }],
  ['tool_reference', { tool_name: 'a string' }],
  ['search_result', { source: 'a string', title: 'a string', content: 'a list' }],
]);

/** The first field that keeps a value from being a block, in a message or in a result. */
export function faultyField(value: Json | undefined): string | undefined {
  const block = asObject(value);
  if (typeof block.type !== 'string') return 'type';
  const required = REQUIRED.get(block.type);
  for (const key in required) if (kindOfValue(block[key]) !== required[key]) return key;
  return undefined;
}

export function malformed(value: Json | undefined, path: Path): RuleFinding | undefined {
  const key = faultyField(value);
  if (key === undefined) return undefined;
  const block = asObject(value);
  const kind = REQUIRED.get(block.type)?.[key];
  if (!kind) {
    return {
      path,
      message: isObject(value)
        ? 'This block has no `type`.'
        : `This is ${kindOfValue(value)}, not a content block.`,
      apiError: `${dotted(path)}${isObject(value) ? '.type: Field required' : ': Input should be a valid dictionary'}`,
      fix: () => asBlocks(value, path),
    };
  }
  const field = block[key];
  return {
    ...wrongKind([...path, key], field, kind, apiPath(path, block.type, key)),
    fix() {
      if (key === 'name') return setField([...path, key], 'unknown_tool');
      if (key === 'text' && field != null)
        return replaceWith('Serialise it', [...path, key], textOrJson(field));
      const { data, mimeType } = block;
      if (typeOf(block) !== 'image') {
        const isBare = Object.entries(block).every(([name, item]) => name === 'type' || item === null);
        return isBare ? dropField(path) : keepAsJson(block, path);
      }
      if (!data || !mimeType) return dropField(path);
      return replaceWith('Convert it from MCP’s shape', path, {
        type: 'image',
        source: { type: 'base64', media_type: mimeType, data },
      });
    },
  };
}

export const keepAsJson = (value: Json, path: Path): Fix =>
  replaceWith('Serialise it as JSON text', path, textBlock(textOrJson(value)));

function asBlocks(value: Json | undefined, path: Path): Fix {
  if (value == null) return dropField(path);
  if (isList(value) && value.every(typeOf))
    return { title: 'Put the blocks in place of their list', edits: [insert(path, value), remove(path)] };
  return replaceWith('Give it a type', path, typed(value));
}

function typed(value: Json): JsonObject {
  const block = asObject(value);
  if (block.tool_use_id) return { ...block, type: 'tool_result' };
  if (block.id && block.name && block.input) return { ...block, type: 'tool_use' };
  return textBlock(
    typeof block.text === 'string' && Object.keys(block).length === 1 ? block.text : textOrJson(value),
  );
}

export function hasNoContent(message: Json): boolean {
  const { content } = asObject(message);
  return content == null || content === '' || (isList(content) && content.length === 0);
}

/** The effort that a request, or a system message within it, asks for. */
export const effortOf = (owner: Json): Json | undefined =>
  asObject(asObject(owner).output_config).effort ?? undefined;
