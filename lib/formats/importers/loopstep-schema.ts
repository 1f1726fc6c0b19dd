import * as z from 'zod/mini';
import type { Conversation } from '@/lib/conversation/conversation';
import { isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import type { StopReason } from '@/lib/protocol/stop-reasons';

// Compiling a schema needs `eval`, which the page forbids.
z.config({ jitless: true });

const { array, boolean, literal, nullable, number, record, string } = z;
const json = z.custom<Json>((value) => value !== undefined);
const object = z.custom<JsonObject>(isObject);
const index = z.int().check(z.nonnegative());
const changes = z.custom<Record<string, Json>>(isObject);

type Fields<Shape> = { [Key in keyof Shape]: z.output<Shape[Key]> };

/** Fields of later releases are let through. */
export function shape<Required extends z.core.$ZodShape, Optional extends z.core.$ZodShape>(
  required: Required,
  optional: Optional,
): z.ZodMiniType<Fields<Required> & Partial<Fields<Optional>>> {
  return z.looseObject({ ...z.partial(z.object<z.core.$ZodShape>(optional)).shape, ...required }) as never;
}

const output = shape({}, { content: json, isError: boolean(), running: boolean() });

const conditions = array(
  shape(
    {
      path: string(),
      test: z.enum(['is', 'is-not', 'contains', 'starts-with', 'above', 'below', 'present', 'absent']),
    },
    { value: json },
  ),
);

const timing = { delayMs: number(), async: boolean() };
const mockReply = z.union([
  shape({ kind: literal('fixed'), output }, timing),
  shape({ kind: literal('template'), text: string() }, { ...timing, isError: boolean() }),
  shape({ kind: literal('fake'), schema: string(), seed: number() }, timing),
  shape({ kind: literal('function'), code: string() }, timing),
  shape({ kind: literal('oversized'), characters: index }, timing),
]);

const rules = array(
  shape(
    { replies: array(mockReply) },
    {
      id: string(),
      member: string(),
      when: conditions,
      afterLast: z.enum(['repeat-last', 'start-over', 'next-rule']),
    },
  ),
);
const mcp = shape({ server: string(), tool: string() }, { isModule: boolean() });
const resultSource = z.union([
  shape({ kind: z.enum(['manual', 'executor']) }, { rules, mcp }),
  shape({ kind: literal('rules'), rules }, { mcp }),
  shape({ kind: literal('mcp'), mcp }, { rules }),
]);

const setup = shape(
  {
    params: object,
    tools: array(
      shape(
        { key: string(), definition: json, enabled: boolean() },
        { source: resultSource, draft: string(), mcpServer: json },
      ),
    ),
  },
  { betas: array(string()), version: string(), draft: string() },
);

const node = shape(
  { parent: nullable(index), message: index },
  {
    exchange: index,
    twinOf: index,
    producers: record(string(), string()),
    changes,
    stamps: array(shape({}, { line: index, file: string(), at: number(), from: index })),
    extra: object,
  },
);

const exchange = shape(
  {
    source: z.enum(['api', 'simulator', 'you', 'replay', 'recording']),
    parent: nullable(index),
    setup: index,
  },
  {
    previous: index,
    reply: index,
    inferred: boolean(),
    response: object,
    failure: shape(
      { type: string(), message: string() },
      { status: number(), retryAfterSeconds: number(), shouldRetry: boolean(), body: json },
    ),
    fragments: record(string(), string()),
    sse: string(),
    requestId: string(),
    startedAt: number(),
    durationMs: number(),
    line: index,
  },
);

const replyDraft = shape(
  { text: string(), calls: array(shape({ name: string(), input: string() }, { toolset: string() })) },
  { stopReason: z.custom<StopReason>((value) => typeof value === 'string') },
);

const branch = shape(
  { name: string(), head: nullable(index), setup },
  {
    parent: index,
    startedBy: string(),
    answers: record(
      string(),
      shape({ output, producer: string(), ready: boolean() }, { changes, heldBy: string() }),
    ),
    prompt: string(),
    reply: replyDraft,
    edits: record(string(), changes),
  },
);

const plannedCall = shape(
  { name: string(), input: object },
  { toolset: string(), fromCode: boolean(), returns: json, includes: string(), fails: boolean() },
);
const move = shape(
  {},
  { think: string(), say: string(), cites: boolean(), calls: array(plannedCall), pause: boolean() },
);
const simulation = shape({}, { seed: number(), script: shape({ prompt: string(), moves: array(move) }, {}) });

const switchable = { id: string(), enabled: boolean() };
const breakpoint = z.union([
  shape({ ...switchable, kind: literal('call') }, { tool: string(), when: conditions }),
  shape({ ...switchable, kind: literal('error') }, {}),
  shape({ ...switchable, kind: literal('stop-reason'), reason: string() }, {}),
  shape({ ...switchable, kind: literal('finding'), severity: z.enum(['error', 'warning', 'advice']) }, {}),
]);

const pin = z.union([
  shape({ exchange: index }, { node: z.never() }),
  shape({ node: index }, { block: index, exchange: z.never() }),
]);
const note = shape({ text: string(), pins: array(pin) }, {});

export type SavedConversation = Omit<Conversation, 'id' | 'inFlight'>;

/** The shape of format version 1. What the API would judge (messages, definitions, parameters) may be anything. */
export const savedConversation: z.ZodMiniType<SavedConversation> = shape(
  {
    title: string(),
    createdAt: number(),
    tree: shape(
      { messages: array(json), setups: array(setup), nodes: array(node), exchanges: array(exchange) },
      {},
    ),
    branches: array(branch),
    current: index,
  },
  {
    simulation,
    breakpoints: array(breakpoint),
    notes: record(string(), note),
    imported: shape(
      { format: string(), notes: array(string()) },
      { rebuilt: z.enum(['converted', 'pieced-together']) },
    ),
  },
);
