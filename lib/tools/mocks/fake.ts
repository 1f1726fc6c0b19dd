import { generateSync, type JsonSchema } from 'json-schema-faker';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson, textOrJson, type Json } from '@/lib/protocol/json';
import type { FakeJob, MockJobResult } from './job';

export function fakeData({ schema, seed, input }: FakeJob): MockJobResult {
  // The input stirs the seed, so that two orders get different data and one order always gets the same.
  const stirred = Array.from(stringifyJson(input)).reduce(
    (hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0,
    seed,
  );
  try {
    const options = {
      seed: stirred,
      alwaysFakeOptionals: true,
      useExamplesValue: true,
      fillProperties: false,
    };
    return {
      output: { content: textOrJson(generateSync(JSON.parse(schema) as JsonSchema, options) as Json) },
    };
  } catch (error) {
    throw new Error(`Its result schema cannot be used: ${messageOf(error)}`, { cause: error });
  }
}
