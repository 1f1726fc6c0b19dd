// A suite as it is written. Other programs rely on these names, and `schema.ts` describes the same shape.
import type { InputCondition, MockRule } from '@/lib/conversation/result-source';
import type { Move } from '@/lib/conversation/simulation';
import type { Json, JsonObject } from '@/lib/protocol/json';

export const SUITE_VERSION = 1;

export interface SuiteFile {
  readonly $schema?: string;
  /** Of the format. A file without one is version 1. */
  readonly version?: typeof SUITE_VERSION;
  readonly name?: string;
  readonly request?: JsonObject;
  readonly betas?: readonly string[];
  readonly tools?: Tools;
  readonly mocks?: Mocks;
  /** The first is the baseline. */
  readonly variants?: Readonly<Record<string, Variant | null>>;
  readonly runs?: number;
  readonly max_requests?: number;
  readonly threshold?: number;
  readonly cases: readonly Case[];
}

/** Definitions, or the path of a JSON file or a module. */
export type Tools = readonly JsonObject[] | string;

export interface Variant {
  /** Each parameter replaces the suite's, and `null` takes it away. */
  readonly request?: JsonObject;
  readonly betas?: readonly string[];
  /** Other tools altogether, or by name: fields to replace, a whole definition to add, or `null` to take it away. */
  readonly tools?: Tools | ToolChanges;
  readonly mocks?: Mocks;
  readonly threshold?: number;
}

export type ToolChanges = Readonly<Record<string, JsonObject | null>>;

export interface Case {
  readonly name?: string;
  readonly prompt?: string;
  /** With a `prompt` too, what comes before it. */
  readonly messages?: readonly Json[];
  readonly request?: JsonObject;
  readonly tools?: Tools;
  readonly mocks?: Mocks;
  readonly max_requests?: number;
  readonly threshold?: number;
  /** The simulator's turns. */
  readonly script?: readonly Move[];
  readonly expect?: Expectations;
}

/** By tool. */
export type Mocks = Readonly<Record<string, Mock | readonly Mock[]>>;

export type Mock = ShortMock | MockRule;

interface ShortMock {
  /** The value that each argument must have, or the workbench's conditions. */
  readonly when?: JsonObject | readonly InputCondition[];
  /** Anything but text is sent as JSON. */
  readonly result: Json;
  readonly is_error?: boolean;
}

export interface Expectations {
  readonly calls?: readonly ExpectedCall[];
  readonly in_order?: boolean;
  readonly only?: boolean;
  readonly first?: string;
  readonly never?: readonly string[];
  readonly answer?: { readonly contains?: string | readonly string[]; readonly matches?: string };
  readonly at_most?: Readonly<Partial<Record<Measure, number>>>;
  readonly valid_input?: boolean;
}

export interface ExpectedCall {
  readonly tool: string;
  readonly input?: JsonObject;
  readonly input_schema?: JsonObject;
}

export type Measure = 'requests' | 'calls' | 'failed_calls' | 'tokens' | 'usd';
