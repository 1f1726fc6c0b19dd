// Draft 2020-12. The validators on offer either need `eval`, which the page forbids, or cannot be interrupted, and
// all take exponential time over a recursive `anyOf`. Here each reference is judged once for a value.
import { asList, asObject, isList, isObject, stringifyJson } from '../json';
import type { Json, JsonObject } from '../json';
import { ASSERTIONS, type Complaint, type Tools } from './assertions';
import { Undecided, type Budget } from './budget';
import { compilePattern } from './pattern';
import { References } from './references';

type Key = string | number;

export interface Fault {
  /** From the value that was judged, so that a judgement holds wherever that value stands. */
  readonly path: readonly Key[];
  readonly keyword: string;
  readonly complaint: Complaint;
}

const MOST_FAULTS = 20;
/** Well within any engine's stack. */
const MOST_NESTED = 800;

/** A schema, with what is worked out once for all values. */
export class Prepared {
  readonly tracksKeys: boolean;
  private readonly patterns = new Map<string, ReturnType<typeof compilePattern>>();
  private references?: References;

  constructor(readonly root: JsonObject) {
    this.tracksKeys = stringifyJson(root).includes('"unevaluated');
  }

  matches(pattern: string, text: string, budget: Budget): boolean {
    const test = this.patterns.get(pattern) ?? compilePattern(pattern);
    this.patterns.set(pattern, test);
    return test(text, budget);
  }

  target(schema: JsonObject, keyword: '$ref' | '$dynamicRef'): Json {
    return (this.references ??= new References(this.root)).target(schema, keyword);
  }
}

class Evaluation implements Tools {
  /** By target and value. An entry is undefined while it is being worked out. */
  private readonly references = new Map<Json, Map<Json, Judgement | undefined>>();
  private depth = 0;

  constructor(
    readonly prepared: Prepared,
    readonly budget: Budget,
  ) {}

  matches(pattern: string, text: string): boolean {
    return this.prepared.matches(pattern, text, this.budget);
  }

  judge(schema: Json | undefined, value: Json): Judgement {
    const judgement = new Judgement(this, asObject(schema), value);
    if (++this.depth > MOST_NESTED) throw new Undecided('it is nested too deeply');
    this.budget.spend();
    if (schema === false) judgement.fail('false', () => 'The schema does not allow it.');
    for (const keyword in judgement.schema) {
      this.budget.spend();
      KEYWORDS.get(keyword)?.(judgement, judgement.schema[keyword] ?? null, keyword);
    }
    if (this.prepared.tracksKeys) judgeUnevaluated(judgement);
    this.depth--;
    return judgement;
  }

  judgeOnce(target: Json, value: Json): Judgement {
    const known = this.references.get(target) ?? new Map<Json, Judgement | undefined>();
    if (!known.has(value)) {
      this.references.set(target, known.set(value, undefined));
      known.set(value, this.judge(target, value));
    }
    const judgement = known.get(value);
    if (!judgement) throw new Undecided('a `$ref` in the schema leads only back to itself');
    return judgement;
  }
}

/** One value against one schema. */
class Judgement {
  readonly faults: Fault[] = [];
  /** The fields or items that some keyword has looked at, where the schema asks about the others. */
  readonly evaluated?: Set<Key>;

  constructor(
    readonly evaluation: Evaluation,
    readonly schema: JsonObject,
    readonly value: Json,
  ) {
    if (evaluation.prepared.tracksKeys) this.evaluated = new Set();
  }

  get fits(): boolean {
    return this.faults.length === 0;
  }

  fail(keyword: string, complaint: Complaint, path: readonly Key[] = []): void {
    this.evaluation.budget.spend(1 + path.length / 16);
    if (this.faults.length < MOST_FAULTS) this.faults.push({ path, keyword, complaint });
  }

  /** The same value against another schema. */
  against(schema: Json | undefined): Judgement {
    return this.evaluation.judge(schema, this.value);
  }

  adopt({ faults, evaluated }: Judgement): void {
    this.evaluation.budget.spend(evaluated?.size ?? 0);
    for (const { keyword, complaint, path } of faults) this.fail(keyword, complaint, path);
    evaluated?.forEach((key) => this.evaluated?.add(key));
  }

  /** Holds a field or an item to a schema. */
  descend(key: Key, schema: Json | undefined): void {
    const { faults } = this.evaluation.judge(schema, (this.value as JsonObject)[key] ?? null);
    for (const { keyword, complaint, path } of faults) this.fail(keyword, complaint, [key, ...path]);
    this.evaluated?.add(key);
  }

  fieldsOf(object: Json | undefined): string[] {
    const names = isObject(this.value) ? Object.keys(asObject(object)) : [];
    this.evaluation.budget.spend(names.length);
    return names;
  }

  has(name: string): boolean {
    return Object.hasOwn(asObject(this.value), name);
  }
}

type Keyword = (judgement: Judgement, operand: Json, keyword: string) => void;

const reference =
  (keyword: '$ref' | '$dynamicRef'): Keyword =>
  (it) =>
    it.adopt(it.evaluation.judgeOnce(it.evaluation.prepared.target(it.schema, keyword), it.value));

/** `dependencies` is the older name of both `dependentRequired` and `dependentSchemas`. */
const dependents: Keyword = (it, operand) => {
  for (const name of it.fieldsOf(operand)) {
    const needs = asObject(operand)[name];
    if (it.has(name)) it.adopt(it.against(isList(needs) ? { required: needs } : needs));
  }
};

function judgeItems(it: Judgement, schemas: Json, from = 0): void {
  const end = Math.min(asList(it.value).length, isList(schemas) ? schemas.length : Infinity);
  for (let index = from; index < end; index++) it.descend(index, isList(schemas) ? schemas[index] : schemas);
}

function judgeUnevaluated(it: Judgement): void {
  const rest = isList(it.value) ? it.schema.unevaluatedItems : it.schema.unevaluatedProperties;
  if (rest === undefined) return;
  const keys = isList(it.value) ? it.value.keys() : it.fieldsOf(it.value);
  for (const key of keys) if (!it.evaluated?.has(key)) it.descend(key, rest);
}

const APPLICATORS: Readonly<Record<string, Keyword>> = {
  $ref: reference('$ref'),
  $dynamicRef: reference('$dynamicRef'),

  allOf: (it, schemas) => asList(schemas).forEach((schema) => it.adopt(it.against(schema))),
  anyOf(it, schemas, keyword) {
    let fits = false;
    for (const schema of asList(schemas)) {
      const option = it.against(schema);
      if (option.fits) it.adopt(option);
      fits ||= option.fits;
      if (fits && !it.evaluated) return;
    }
    if (!fits) it.fail(keyword, () => 'It fits none of the schemas in "anyOf".');
  },
  oneOf(it, schemas, keyword) {
    const fitting = asList(schemas)
      .map((schema) => it.against(schema))
      .filter(({ fits }) => fits);
    if (fitting.length === 1) fitting.forEach((option) => it.adopt(option));
    else it.fail(keyword, () => `It fits ${fitting.length} of the schemas in "oneOf", and must fit one.`);
  },
  not(it, schema, keyword) {
    if (it.against(schema).fits) it.fail(keyword, () => 'It fits the schema in "not".');
  },
  if(it, schema) {
    const condition = it.against(schema);
    if (condition.fits) it.adopt(condition);
    it.adopt(it.against(condition.fits ? it.schema.then : it.schema.else));
  },

  dependentRequired: dependents,
  dependentSchemas: dependents,
  dependencies: dependents,
  properties(it, operand) {
    const schemas = asObject(operand);
    for (const name of it.fieldsOf(it.value))
      if (Object.hasOwn(schemas, name)) it.descend(name, schemas[name]);
  },
  patternProperties(it, schemas) {
    for (const pattern of it.fieldsOf(schemas)) {
      for (const name of it.fieldsOf(it.value)) {
        if (it.evaluation.matches(pattern, name)) it.descend(name, asObject(schemas)[pattern]);
      }
    }
  },
  additionalProperties(it, schema) {
    const patterns = it.fieldsOf(it.schema.patternProperties);
    for (const name of it.fieldsOf(it.value)) {
      if (Object.hasOwn(asObject(it.schema.properties), name)) continue;
      if (!patterns.some((pattern) => it.evaluation.matches(pattern, name))) it.descend(name, schema);
    }
  },
  propertyNames(it, schema, keyword) {
    for (const name of it.fieldsOf(it.value)) {
      const [fault] = it.evaluation.judge(schema, name).faults;
      if (fault) it.fail(keyword, () => `Its name is not allowed. ${fault.complaint()}`, [name]);
    }
  },

  prefixItems: (it, schemas) => judgeItems(it, asList(schemas)),
  // Before 2020-12, a tuple was a list under `items`, followed by `additionalItems`.
  items: (it, schemas) => judgeItems(it, schemas, asList(it.schema.prefixItems).length),
  additionalItems(it, schema) {
    if (isList(it.schema.items)) judgeItems(it, schema, it.schema.items.length);
  },
  contains(it, schema, keyword) {
    if (!isList(it.value)) return;
    const found = it.value.flatMap((item, index) => (it.evaluation.judge(schema, item).fits ? index : []));
    for (const index of found) it.evaluated?.add(index);
    const [least, most] = [Number(it.schema.minContains ?? 1), Number(it.schema.maxContains ?? Infinity)];
    if (found.length < least || found.length > most) {
      const limit = found.length < least ? `At least ${least}` : `At most ${most}`;
      it.fail(keyword, () => `${limit} of its items must fit the schema in "contains", not ${found.length}.`);
    }
  },
};

const KEYWORDS = new Map<string, Keyword>(Object.entries(APPLICATORS));
for (const [keyword, assertion] of Object.entries(ASSERTIONS)) {
  KEYWORDS.set(keyword, (it, operand) => {
    const complaint = assertion(it.value, operand, it.evaluation);
    if (complaint) it.fail(keyword, complaint);
  });
}

// prettier-ignore
/** With those that another keyword reads, and those that only annotate. */
export const KEYWORD_NAMES: readonly string[] = [
  ...KEYWORDS.keys(), 'then', 'else', 'minContains', 'maxContains', 'unevaluatedItems', 'unevaluatedProperties',
  '$schema', '$id', '$anchor', '$dynamicAnchor', '$defs', 'definitions', '$comment', 'title', 'description',
  'default', 'examples', 'deprecated', 'readOnly', 'writeOnly', 'contentEncoding', 'contentMediaType',
];

/** The first few faults of a value. Throws `Undecided`. */
export const faultsOf = (prepared: Prepared, value: Json, budget: Budget): readonly Fault[] =>
  new Evaluation(prepared, budget).judge(prepared.root, value).faults;
