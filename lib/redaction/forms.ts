// Tells structure from content, so that redacting `user` or /\d+/ leaves a conversation that still opens and pairs.
// Everything is content unless a form says otherwise, so a field that nobody listed is redacted whole.
import type { core } from 'zod/mini';
import { IMPORTERS_NAME } from '@/lib/conversation/senders';
import { savedConversation } from '@/lib/formats/importers/loopstep-schema';
import { isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import { isList, type Json } from '@/lib/protocol/json';
import { API_VERSION, modelFacts } from '@/lib/protocol/models';
import { BUILT_IN_TOOLS } from '@/lib/protocol/tools';

/** What may lie at one place in a conversation. */
export interface Form {
  /** Whether a string or a number here is structure. */
  readonly keeps?: (value: Json) => boolean;
  readonly keepsKey?: (key: string) => boolean;
  readonly field?: (key: string, value: Json) => Form | undefined;
  readonly item?: Form;
}

export const CONTENT: Form = {};
const FIXED: Form = { keeps: () => true };

const DATED = /(?:_20\d{6}|-20\d\d-\d\d-\d\d)$/;
/** Such as `tool_use`, `bash_20250124`, `image/png`, `1h` or `context-1m-2025-08-07`. */
const isKeyword = (value: string): boolean =>
  /^[a-z\d][a-z\d/_-]{0,59}$/.test(value) && !/\d{3}/.test(value.replace(DATED, ''));

/** The same few words come up in every message. Only those that pass are remembered, and only so many. */
function remembering(passes: (word: string) => boolean): (word: string) => boolean {
  const passed = new Set<string>();
  return (word) => {
    if (passed.has(word)) return true;
    const isOne = passes(word);
    if (isOne && passed.size < 1000) passed.add(word);
    return isOne;
  };
}

const keywords = (passes: (value: string) => boolean): Form => {
  const isOne = remembering(passes);
  const form = { keeps: (value: Json) => typeof value === 'string' && isOne(value) };
  return { ...form, item: form };
};
const KEYWORDS = keywords(isKeyword);
const BUILT_IN_NAMES = new Set([
  ...Object.values(BUILT_IN_TOOLS).map(({ name }) => name),
  'bash_code_execution',
  'text_editor_code_execution',
]);

/** Messages API JSON and JSON Schema: the fields' names, counts and keywords are the API's. */
const WIRE: Form = {
  keeps: (value) => typeof value === 'number' && Math.abs(value) < 1e7,
  keepsKey: remembering((key) => /^\$?[a-z][A-Za-z]*(?:_[a-z]+|_\d[hm]|64)*$/.test(key)),
  field: (key, value) => (key === 'content' ? contentForm(value) : (WIRE_FIELDS.get(key) ?? WIRE)),
  get item() {
    return WIRE;
  },
};

/** A result's content may be any JSON that a tool gave, in place of blocks. */
const seemsBlock = (value: Json): boolean => isKnownBlockType(typeOf(value)) || typeOf(value).includes('_');
const contentForm = (value: Json): Form =>
  (isList(value) ? value.some(seemsBlock) : seemsBlock(value)) ? WIRE : CONTENT;

const byName = (...groups: [names: string, Form][]): Map<string, Form> =>
  new Map(groups.flatMap(([names, form]) => names.split(' ').map((name) => [name, form])));

const WIRE_FIELDS = byName(
  ['type role stop_reason status media_type error_code ttl effort speed service_tier', KEYWORDS],
  ['allowed_callers toolset_name display format', { ...WIRE, keeps: KEYWORDS.keeps, item: KEYWORDS }],
  ['name', keywords((name) => BUILT_IN_NAMES.has(name))],
  ['model', keywords((model) => model.startsWith('claude-') && modelFacts(model) !== undefined)],
  [
    'minimum maximum exclusiveMinimum exclusiveMaximum',
    { ...WIRE, keeps: (value) => typeof value !== 'string' },
  ],
  ['metadata', { keepsKey: (key) => key === 'user_id' }],
  ['input input_examples text enum const default examples', CONTENT],
  ['properties patternProperties $defs definitions', { field: () => WIRE }],
);

/** A file is stored much as a block is. Whatever a mock remembers is content, but for a mock's count of calls. */
const STATE: Form = {
  keepsKey: (key) => key === 'shell',
  field: (key, value) =>
    /^(?:file:|undo:|shell$)/.test(key) || (key.startsWith('mock:') && typeof value === 'number')
      ? WIRE
      : CONTENT,
};

/** Loopstep's own fields, where the file's schema says only that they are JSON or a string. */
const OWN_FIELDS = byName(
  ['messages params definition mcpServer response', WIRE],
  ['changes', STATE],
  ['edits', { keepsKey: (key) => /^\d+$/.test(key), field: () => STATE }],
  ['fragments', { keepsKey: (key) => /^\d+$/.test(key) }],
  ['type format reason stopReason next otherwise toolset', KEYWORDS],
  ['betas', keywords((beta) => isKeyword(beta) && DATED.test(beta))],
  ['version', keywords((version) => [API_VERSION, '2023-06-01'].includes(version))],
  ['name', keywords((name) => IMPORTERS_NAME.test(name) || BUILT_IN_NAMES.has(name))],
);

/** The file's schema names every field, number and choice of word that a file must keep in order to open. */
function formOf(...schemas: core.$ZodType[]): Form {
  const defs = schemas.flatMap(optionsOf);
  const fields = new Map<string, core.$ZodType[]>();
  for (const def of defs)
    for (const [key, schema] of Object.entries(def.type === 'object' ? def.shape : {}))
      fields.set(key, [...(fields.get(key) ?? []), schema]);
  const forms = new Map(
    Array.from(fields, ([key, options]) => [key, OWN_FIELDS.get(key) ?? formOf(...options)]),
  );
  const [def] = defs;
  if (def?.type === 'array') return { item: formOf(def.element) };
  if (def?.type === 'record') {
    const each = formOf(def.valueType);
    return { field: () => each };
  }
  if (def?.type !== 'object')
    return ['number', 'enum', 'literal'].includes(def?.type ?? '') ? FIXED : CONTENT;
  return {
    keepsKey: (key) => forms.has(key) || OWN_FIELDS.has(key),
    field: (key, value) => (key === 'content' ? contentForm(value) : (forms.get(key) ?? OWN_FIELDS.get(key))),
  };
}

function optionsOf(schema: core.$ZodType): core.$ZodTypes['_zod']['def'][] {
  const { def } = (schema as core.$ZodTypes)._zod;
  if (def.type === 'optional' || def.type === 'nullable') return optionsOf(def.innerType);
  return def.type === 'union' ? def.options.flatMap(optionsOf) : [def];
}

export const CONVERSATION = formOf(savedConversation);
export const EVENT = WIRE;
