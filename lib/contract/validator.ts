import { isObject, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { STEPS_PER_VALUE, validate, type Validation } from '@/lib/protocol/schema';

/** What an ordinary value takes. It is not counted, so that a history of any length is checked whole. */
const FREE_STEPS = 200;
const STEPS_PER_REQUEST = 4 * STEPS_PER_VALUE;
const STEPS_PER_FILE = 5 * STEPS_PER_REQUEST;
/** Enough for an ordinary pattern over every character of a value. */
const STEPS_PER_CHARACTER = 10;
const OUT_OF_STEPS: Validation = {
  whyUnchecked: 'the request’s other inputs took all the work that Loopstep allows',
  steps: 0,
};

const validations = new WeakMap<JsonObject, WeakMap<JsonObject, Validation>>();

let leftForFile = Infinity;

/**
 * Checks the requests of one file, whose allowances would otherwise add up to minutes. Once the file's own is
 * spent, a value gets steps in proportion to its size, so the ordinary ones are still judged.
 */
export function withFileAllowance<Result>(check: () => Result): Result {
  leftForFile = STEPS_PER_FILE;
  try {
    return check();
  } finally {
    leftForFile = Infinity;
  }
}

/**
 * Validates the values of one request, which share an allowance. A value that was validated before is charged
 * what it took then, so the findings do not depend on what is remembered.
 */
export function requestValidator(): (schema: JsonObject, value: Json) => Validation {
  let spent = 0;
  return (schema, value) => {
    if (spent > STEPS_PER_REQUEST) return OUT_OF_STEPS;
    const validation = remembered(schema, value);
    spent += Math.max(0, validation.steps - FREE_STEPS);
    return validation;
  };
}

function remembered(schema: JsonObject, value: Json): Validation {
  const known = validations.get(schema) ?? new WeakMap<JsonObject, Validation>();
  const earlier = isObject(value) && known.get(value);
  if (earlier) return earlier;
  const share = leftForFile > 0 ? Infinity : FREE_STEPS + STEPS_PER_CHARACTER * stringifyJson(value).length;
  const validation = validate(schema, value, Math.min(share, STEPS_PER_VALUE));
  leftForFile -= Math.max(0, validation.steps - FREE_STEPS);
  if (isObject(value)) validations.set(schema, known.set(value, validation));
  return validation;
}
