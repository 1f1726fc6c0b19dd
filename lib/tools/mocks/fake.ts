import { generateSync, type JsonSchema } from 'json-schema-faker';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, stringifyJson, textOrJson, type Json } from '@/lib/protocol/json';
import type { FakeJob, MockJobResult } from './job';

/** A schema with no keyword but these takes any value of its type. */
const UNCONSTRAINING = new Set(['type', 'title', 'description']);

export function fakeData({ schema, seed, input }: FakeJob): MockJobResult {
  // The input stirs the seed, so that two orders get different data and one order always gets the same.
  const stirred = hash(stringifyJson(input), seed);

  /** A model takes random letters or a negative price for a broken tool, and says so in place of doing the task. */
  const readable = (value: unknown, own: JsonSchema, path: string): unknown => {
    if (!Object.keys(own).every((key) => UNCONSTRAINING.has(key))) return value;
    if (typeof value === 'number') return Math.round(Math.abs(value) * 100) / 100;
    if (typeof value !== 'string') return value;
    const name = path.split('/').findLast((key) => /\D/.test(key)) ?? 'text';
    const asked = path === `/${name}` && asObject(input)[name];
    return typeof asked === 'string' ? asked : `${name}-${Math.abs(hash(path + value, stirred)) % 10_000}`;
  };

  try {
    const options = {
      seed: stirred,
      alwaysFakeOptionals: true,
      useExamplesValue: true,
      fillProperties: false,
      outputTransform: readable,
    };
    return {
      output: { content: textOrJson(generateSync(JSON.parse(schema) as JsonSchema, options) as Json) },
    };
  } catch (error) {
    throw new Error(`Its result schema cannot be used: ${messageOf(error)}`, { cause: error });
  }
}

const hash = (text: string, seed: number): number =>
  Array.from(text).reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, seed);
