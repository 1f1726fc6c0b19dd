import { asList, asObject, type Json } from '@/lib/protocol/json';
import { rename, set, type Fix } from '../edits';
import { schema, tool } from '../examples';
import { blockPath, type Path } from '../path';
import { apiPath, claimName, listed } from '../phrases';
import { nameOf, type CheckedRequest } from '../request';
import type { Rule } from '../rule';
import { inputSchemaOf } from '../schemas';
import { callsTo } from '../tool-uses';

const KEY = /^[a-zA-Z0-9_.-]{1,64}$/;

export const propertyKey: Rule = {
  id: 'property-key',
  severity: 'error',
  summary: 'A top-level property’s key is 1 to 64 letters, digits, `_`, `.` and `-`. Nested keys are free.',
  cause:
    'The schema was generated from an HTTP API whose parameters have names such as `filter[id]` or `$top`.',
  wording: ['Property keys should match pattern'],
  example: {
    tools: [
      tool({ input_schema: schema({ properties: { 'where[city]': { type: 'string' } }, required: [] }) }),
    ],
  },

  tool(definition, path) {
    const bad = Object.keys(asObject(inputSchemaOf(definition)?.properties)).filter((key) => !KEY.test(key));
    return (
      bad.length > 0 && {
        path: [...path, 'input_schema', 'properties'],
        message: `${listed(bad)} ${bad.length > 1 ? 'do' : 'does'} not match \`${KEY.source}\`.`,
        apiError: `${apiPath(path, 'custom', 'input_schema', 'properties')}: Property keys should match pattern '${KEY.source}'`,
        fix: (request) => renameKeys(bad, definition, path, request),
      }
    );
  },
};

function renameKeys(bad: readonly string[], definition: Json, path: Path, request: CheckedRequest): Fix {
  const { properties, required } = inputSchemaOf(definition) ?? {};
  const taken = new Set(Object.keys(asObject(properties)));
  const names = new Map(bad.map((key) => [key, claimName(key, /[^\w.-]+/g, 64, taken)]));
  const holders: [Json | undefined, Path][] = [
    [properties, [...path, 'input_schema', 'properties']],
    ...asList(asObject(definition).input_examples).map((example, index): [Json, Path] => [
      example,
      [...path, 'input_examples', index],
    ]),
    ...callsTo(request, nameOf(definition)).map((call): [Json | undefined, Path] => [
      call.block.input,
      blockPath(call, 'input'),
    ]),
  ];
  return {
    title: `Rename to ${listed([...names.values()])}, in the schema and in past calls`,
    edits: [...names].flatMap(([key, name]) => [
      ...holders
        .filter(([holder]) => Object.hasOwn(asObject(holder), key))
        .map(([, at]) => rename([...at, key], name)),
      ...asList(required).flatMap((item, index) =>
        item === key ? set([...path, 'input_schema', 'required', index], name) : [],
      ),
    ]),
  };
}
