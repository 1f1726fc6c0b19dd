import { isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { STEPS_PER_VALUE, validate, type Validation } from '@/lib/protocol/schema';

/** What an ordinary value takes. It is not counted, so that a history of any length is checked whole. */
const FREE_STEPS = 200;
const STEPS_PER_REQUEST = 4 * STEPS_PER_VALUE;
const OUT_OF_STEPS: Validation = {
  whyUnchecked: 'the request’s other inputs took all the work that Loopstep allows',
  steps: 0,
};

const validations = new WeakMap<JsonObject, WeakMap<JsonObject, Validation>>();

/**
 * Validates the values of one request, which share an allowance. A value that was validated before is charged
 * what it took then, so the findings do not depend on what is remembered.
 */
export function requestValidator(): (schema: JsonObject, value: Json) => Validation {
  let spent = 0;
  return (schema, value) => {
    if (spent > STEPS_PER_REQUEST) return OUT_OF_STEPS;
    const validation = isObject(value) ? remembered(schema, value) : validate(schema, value);
    spent += Math.max(0, validation.steps - FREE_STEPS);
    return validation;
  };
}

function remembered(schema: JsonObject, value: JsonObject): Validation {
  let known = validations.get(schema);
  if (!known) validations.set(schema, (known = new WeakMap()));
  let validation = known.get(value);
  if (!validation) known.set(value, (validation = validate(schema, value)));
  return validation;
}
