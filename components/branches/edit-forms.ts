import { blocksOf, isBlock, partOf, textOf, contentBlocks } from '@/lib/protocol/blocks';
import {
  asObject,
  asString,
  isList,
  parseJson,
  stringifyJson,
  withFields,
  type Json,
} from '@/lib/protocol/json';

/** One way to see a part of a message as text, and to put the text back. */
export interface EditForm {
  readonly part: 'message' | 'block' | 'text' | 'input' | 'result';
  readonly isJson: boolean;
  read(): string;
  /** Gives the whole message. Throws where JSON does not parse. */
  write(text: string): Json;
}

/** The message with a block replaced, or with `undefined` removed. Content given as a string stays one. */
export function withBlock(message: Json, index: number, block: Json | undefined): Json {
  const fields = asObject(message);
  const isStillText =
    typeof fields.content === 'string' && isBlock(block, 'text') && Object.keys(block).length === 2;
  const content = isStillText
    ? block.text
    : blocksOf(message).toSpliced(index, 1, ...(block === undefined ? [] : [block]));
  return { ...fields, content };
}

/** From the narrowest, which is what is most often wanted, to the whole message. */
export function formsOf(message: Json, index: number): EditForm[] {
  const whole = jsonForm('message', message, (edited) => edited);
  const block = blocksOf(message)[index];
  if (block === undefined) return [whole];
  const replace = (edited: Json): Json => withBlock(message, index, edited);
  return [...innerForms(block, replace), jsonForm('block', block, replace), whole];
}

function innerForms(block: Json, replace: (block: Json) => Json): EditForm[] {
  const fields = asObject(block);
  const put = (key: string, value: Json): Json => replace(withFields(fields, { [key]: value }));
  if (isBlock(block, 'text')) return [textForm('text', asString(block.text), (text) => put('text', text))];
  if (partOf(block).endsWith('call'))
    return [jsonForm('input', fields.input ?? {}, (input) => put('input', input))];
  const [only, ...others] = contentBlocks(fields.content);
  const isPlainResult =
    isBlock(block, 'tool_result') && others.length === 0 && (!only || isBlock(only, 'text'));
  if (!isPlainResult) return [];
  const contentOf = (text: string): Json =>
    only && isList(fields.content) ? [{ ...asObject(only), text }] : text;
  return [textForm('result', textOf(fields.content), (text) => put('content', contentOf(text)))];
}

function textForm(part: EditForm['part'], text: string, write: (text: string) => Json): EditForm {
  return { part, isJson: false, read: () => text, write };
}

function jsonForm(part: EditForm['part'], value: Json, put: (value: Json) => Json): EditForm {
  return { part, isJson: true, read: () => stringifyJson(value, 2), write: (text) => put(parseJson(text)) };
}
