import { messageOf } from './failure';
import { asObject, isObject, type Json, type JsonObject } from './json';
import { Budget, Undecided } from './validation/budget';
import { faultsOf, Prepared } from './validation/evaluate';

export interface SchemaMismatch {
  /** Dotted, from the root of the value; empty for the root itself. */
  readonly path: string;
  /** The same, for a key that may itself hold a dot. */
  readonly keys: readonly (string | number)[];
  readonly keyword: string;
  readonly message: string;
}

export type Validation = { readonly steps: number } & (
  | { readonly mismatches: readonly SchemaMismatch[]; readonly whyUnchecked?: undefined }
  | {
      readonly mismatches?: undefined;
      /** A clause, to follow "since". */
      readonly whyUnchecked: string;
    }
);

/** A step is about one keyword, or one character against a pattern. */
export const STEPS_PER_VALUE = 500_000;

const preparedSchemas = new WeakMap<object, Prepared>();

/** How a value breaks a JSON Schema, or why that cannot be told. No schema or value makes it throw or take long. */
export function validate(schema: Json | undefined, value: Json, mostSteps = STEPS_PER_VALUE): Validation {
  if (!isObject(schema)) return { whyUnchecked: 'there is no schema', steps: 0 };
  const budget = new Budget(mostSteps);
  try {
    const prepared = preparedSchemas.get(schema) ?? new Prepared(schema);
    preparedSchemas.set(schema, prepared);
    const mismatches = faultsOf(prepared, value, budget).map(({ path, keyword, complaint }) => ({
      path: path.join('.'),
      keys: path,
      keyword,
      message: complaint(),
    }));
    return { mismatches, steps: budget.spent };
  } catch (error) {
    const whyUnchecked =
      error instanceof Undecided ? error.message : `validation failed (${messageOf(error)})`;
    return { whyUnchecked, steps: budget.spent };
  }
}

/** For callers that have no use for the reason. Undefined where validation cannot decide. */
export const schemaMismatches = (schema: Json | undefined, value: Json): Validation['mismatches'] =>
  validate(schema, value).mismatches;

export const propertiesOf = (schema: Json | undefined): JsonObject => asObject(asObject(schema).properties);
