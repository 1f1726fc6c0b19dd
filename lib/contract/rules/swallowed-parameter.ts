import { asObject, asString, isObject, tryParseJson, keysOf, type JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { set } from '../edits';
import { call, exchange, result } from '../examples';
import { blockPath } from '../path';
import { listed } from '../phrases';
import type { CheckedRequest } from '../request';
import type { CachedFindings, RuleFindings, Rule } from '../rule';
import { inputSchemaOf } from '../schemas';

/** A closing tag, and straight after it the opening of another parameter. */
const SEAM = /<\/(?:\w+:)?([\w.-]+)>\s*<(?:(?:\w+:)?parameter\s+name="([\w.-]+)"|([\w.-]+))>/g;
const OPENING = /<(?:\w+:)?parameter\s+name="([\w.-]+)">/g;
const CLOSINGS = /(?:<\/[\w:.-]+>\s*){1,3}$/;

export const swallowedParameter: Rule = {
  id: 'swallowed-parameter',
  severity: 'warning',
  summary:
    'A string in a call’s input should not run on into the next parameter. Where that one is optional, the input still fits its schema.',
  cause:
    'The model closed a long string with the wrong tag, so what came after became part of it. Set `strict`, put long text last in the schema, or answer such a call with an error.',
  example: exchange([call({ input: { city: 'Oslo</city>\n<parameter name="days">3' } })], [result()]),

  call(made) {
    const input = asObject(made.block.input);
    let findings: CachedFindings[] | undefined;
    for (const key of keysOf(input)) {
      const value = input[key];
      if (typeof value === 'string' && (value.includes(`</${key}>`) || value.includes('parameter name=')))
        (findings ??= []).push(checkString(made, input, key));
    }
    return findings;
  },
};

/** Where another parameter seems to begin within a string. */
interface Seam {
  readonly name: string;
  readonly index: number;
  readonly end: number;
  /** The string's own parameter may have ended here. */
  readonly isOwn: boolean;
  /** It cannot be a document that speaks of such markup, so it needs no schema to confirm the name. */
  readonly isPlain: boolean;
}

function seamsIn(text: string, key: string): Seam[] {
  const byEnd = new Map<number, Seam>();
  const quotesCall = text.includes('<invoke');
  for (const { 0: tag, 1: name = '', index } of text.matchAll(OPENING)) {
    const end = index + tag.length;
    byEnd.set(end, { name, index, end, isOwn: !quotesCall, isPlain: false });
  }
  for (const { 0: tags, 1: closed, 2: named, 3: bare = '', index } of text.matchAll(SEAM)) {
    const end = index + tags.length;
    const isOwn = closed === key || (closed === 'parameter' && !quotesCall);
    byEnd.set(end, {
      name: named ?? bare,
      index,
      end,
      isOwn,
      isPlain: closed === key && named !== undefined,
    });
  }
  return [...byEnd.values()];
}

function checkString(made: Call, input: JsonObject, key: string): CachedFindings {
  const text = asString(input[key]);
  const seams = seamsIn(text, key).filter(({ name }) => !Object.hasOwn(input, name));
  if (seams.length === 0) return undefined;

  return ({ toolsByName }: CheckedRequest): RuleFindings => {
    const properties = asObject(inputSchemaOf(toolsByName.get(made.name))?.properties);
    const lost = seams
      .filter(({ name, isPlain }) => isPlain || isObject(properties[name]))
      .sort((left, right) => left.index - right.index);
    if (!lost[0]?.isOwn) return undefined;
    const path = blockPath(made, 'input', key);
    const names = listed(lost.map(({ name }) => name));
    const own = text.slice(0, lost[0].index);
    return {
      path,
      message: `\`${key}\` has swallowed ${names}, which the tool never got.`,
      explains: ['input-mismatch'],
      fix: () => ({
        title: `Split ${names} off again`,
        edits: [
          set(path, own),
          ...lost.map(({ name, end }, at) => {
            const value = text.slice(end, lost[at + 1]?.index).replace(CLOSINGS, '');
            const isText = asObject(properties[name]).type === 'string';
            return set(blockPath(made, 'input', name), isText ? value : (tryParseJson(value) ?? value));
          }),
        ],
      }),
    };
  };
}
