import { keepDigits, objectOf, type Json, type JsonObject } from '@/lib/protocol/json';
import { cut } from '@/lib/util/cut';
import { MAX_DOCUMENT_BYTES, documentTooLarge } from '../limits';

/** Why some code cannot be read as data, and where in it. */
export class CodeError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** A call such as `messages.create(...)`. An argument that only running the code would give is its error. */
export interface SdkCall {
  readonly offset: number;
  readonly args: readonly (readonly [name: string, value: Json | CodeError | undefined])[];
}

/** Reads data written in a programming language. Nothing is ever run. Both throw `CodeError`. */
export interface Language {
  literal(code: string): Json;
  sdkCalls(code: string): SdkCall[];
}

const SDK_METHOD = String.raw`\b(?:messages|completions|responses)\s*\.(?:with_raw_response\.)?(?:create|stream|parse|tool_runner|toolRunner)`;
const ENDS_IN_SDK_METHOD = new RegExp(`${SDK_METHOD}$`);

export const SDK_CALL = new RegExp(`${SDK_METHOD}\\(`);

export const isSdkMethod = (code: string, end: number): boolean =>
  ENDS_IN_SDK_METHOD.test(code.slice(Math.max(end - 80, 0), end));

export function computed(code: string, offset: number): CodeError {
  return new CodeError(
    `\`${cut(code, 40)}\` has a value only when the code runs, and Loopstep runs none. Print the request and paste that.`,
    offset,
  );
}

export function attempt<Value>(read: () => Value): Value | CodeError {
  try {
    return read();
  } catch (error) {
    if (error instanceof CodeError) return error;
    throw error;
  }
}

export const integerOf = (digits: string): number | bigint =>
  Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);

type Pair = readonly [key: string, value: Json | undefined];

/** An object whose numbers keep their digits. `pairs` reports the text of each value as it reads it. */
export function objectInCode(pairs: (written: Map<string, string>) => readonly Pair[]): JsonObject {
  const written = new Map<string, string>();
  const object = objectOf(pairs(written));
  for (const [key, text] of written) keepDigits(object, key, text);
  return object;
}

/** A list whose numbers keep their digits. */
export function listInCode(items: readonly (readonly [value: Json, text?: string])[]): Json[] {
  const list = items.map(([value]) => value);
  for (const [index, [, text = '']] of items.entries()) keepDigits(list, String(index), text);
  return list;
}

/** The variables whose value is plain data that nothing has touched since. */
export class Constants {
  readonly #values = new Map<string, { value: Json | undefined; size: number }>();
  /** Characters that variables have stood for. Each can double the one before it. */
  #expanded = 0;

  assign(name: string, length: number, read: () => Json | undefined): void {
    const before = this.#expanded;
    const value = attempt(read);
    if (value instanceof CodeError) this.forget(name);
    else this.#values.set(name, { value, size: length + this.#expanded - before });
  }

  forget(name: string): void {
    this.#values.delete(name);
  }

  get(name: string, offset: number): Json | undefined {
    const known = this.#values.get(name);
    if (!known) throw computed(name, offset);
    this.#expanded += known.size;
    if (this.#expanded > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    return known.value;
  }
}
