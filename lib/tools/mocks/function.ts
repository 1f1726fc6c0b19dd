import releaseVariant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, Scope } from 'quickjs-emscripten-core';
import type { QuickJSContext, QuickJSHandle, QuickJSWASMModule } from 'quickjs-emscripten-core';
import { asList, asObject, asString, isList, textOrJson, type Json } from '@/lib/protocol/json';
import { MAX_RESULT_CHARACTERS, MOCK_MEMORY_LIMIT_MB, type FunctionJob, type MockJobResult } from './job';

const PAGES_PER_MB = 16;
/** Any more, and deep recursion overflows the host's stack before QuickJS notices. */
const STACK_BYTES = 128 * 1024;
const FILE_NAME = 'mock.js';

/** Runs inside QuickJS. Only JSON text crosses in either direction, with large integers tagged. */
const HARNESS = `(() => {
  const { parse, stringify } = JSON;
  const encode = (value) => stringify(value, (_, item) => typeof item === 'bigint' ? { $bigint: String(item) } : item);
  const decode = (text) => parse(text, (_, item) => typeof item?.$bigint === 'string' ? BigInt(item.$bigint) : item);
  const logs = [];
  const log = (...items) => logs.length < 100 && logs.push(items.map((item) => typeof item === 'object' ? encode(item) : String(item)).join(' '));
  class Result { constructor(fields) { this.fields = fields; } }
  globalThis.console = { log, info: log, warn: log, error: log };
  globalThis.result = (fields) => new Result(fields);
  return async (text) => {
    if (typeof respond !== 'function') throw 'Its code must define a function named respond.';
    const { call: { input, ...call }, state, shared } = decode(text);
    let fields;
    try {
      const value = await respond(input, state, { ...call, shared });
      fields = value instanceof Result ? value.fields : value === undefined ? undefined : { value };
    } catch (error) {
      // An Error is the tool failing on purpose. Its subclasses are faults in the mock.
      if (typeof error !== 'string' && error?.name !== 'Error') throw error;
      fields = { content: error.message ?? error, isError: true };
    }
    const reply = encode({ fields, state, shared, logs });
    if (reply.length > ${MAX_RESULT_CHARACTERS}) throw 'Its result and state pass the limit of ${MAX_RESULT_CHARACTERS.toLocaleString('en')} characters.';
    return reply;
  };
})()`;

const encode = (value: unknown): string =>
  JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'bigint' ? { $bigint: String(item) } : item,
  );

const decode = (text: string): Json =>
  JSON.parse(text, (_key, item: Json) => {
    const digits = asString(asObject(item).$bigint);
    return digits ? BigInt(digits) : item;
  }) as Json;

let engine: Promise<QuickJSWASMModule> | undefined;

/** QuickJS's own memory limit misses typed arrays. A WebAssembly memory that cannot grow misses nothing. */
export function loadEngine(): Promise<QuickJSWASMModule> {
  const wasmMemory = (): Promise<WebAssembly.Memory> =>
    Promise.resolve(
      new WebAssembly.Memory({ initial: 16 * PAGES_PER_MB, maximum: MOCK_MEMORY_LIMIT_MB * PAGES_PER_MB }),
    );
  return (engine ??= newQuickJSWASMModuleFromVariant(newVariant(releaseVariant, { wasmMemory })));
}

/** Runs a function mock in a fresh context. It sets no deadline: only ending the worker stops every loop. */
export async function runFunction({ code, call, state, shared }: FunctionJob): Promise<MockJobResult> {
  const runtime = (await loadEngine()).newRuntime({ maxStackSizeBytes: STACK_BYTES });
  const context = runtime.newContext();
  try {
    const reply = evaluate(context, code, encode({ call, state, shared }));
    context.dispose();
    runtime.dispose();
    return resultOf(decode(reply));
  } catch (error) {
    // After running out of memory or stack, the engine's heap cannot be trusted.
    engine = undefined;
    throw error;
  }
}

function evaluate(context: QuickJSContext, code: string, request: string): string {
  return Scope.withScope((scope) => {
    const settle = (outcome: { error?: QuickJSHandle; value?: QuickJSHandle }): QuickJSHandle => {
      if (outcome.value) return scope.manage(outcome.value);
      throw new Error(explain(outcome.error && (context.dump(outcome.error) as Json)));
    };
    const harness = settle(context.evalCode(HARNESS, 'harness.js'));
    settle(context.evalCode(code, FILE_NAME, { type: 'global' }));
    const promise = settle(
      context.callFunction(harness, context.undefined, scope.manage(context.newString(request))),
    );
    context.runtime.executePendingJobs();
    const outcome = context.getPromiseState(promise);
    if (outcome.type === 'pending') throw new Error('It awaits a promise that never settles.');
    return context.getString(settle(outcome));
  });
}

function explain(thrown: Json | undefined): string {
  const { name, message, stack } = asObject(thrown);
  // With no room left even for an error, QuickJS throws null.
  if (!thrown || message === 'out of memory')
    return `It passed the memory limit of ${MOCK_MEMORY_LIMIT_MB} MB.`;
  if (!message) return textOrJson(thrown);
  const line = asString(stack).split(`${FILE_NAME}:`)[1];
  return `${asString(name)}: ${textOrJson(message)}${line ? ` (line ${parseInt(line)})` : ''}`;
}

function resultOf(reply: Json): MockJobResult {
  const { fields, state, shared, logs } = asObject(reply);
  const {
    value,
    content = value === undefined ? '' : textOrJson(value),
    isError,
    running,
  } = asObject(fields);
  const output = {
    content: isList(content) ? content : textOrJson(content),
    ...(isError === true && { isError }),
    ...(running === true && { running }),
  };
  return {
    output: fields === undefined ? undefined : output,
    state,
    shared,
    logs: asList(logs).map(asString),
  };
}
