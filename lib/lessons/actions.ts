import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { withPendingResult, withSetup } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BY_HAND, type ToolResult } from '@/lib/conversation/result-source';
import { newTool } from '@/lib/conversation/setup';
import type { Simulation } from '@/lib/conversation/simulation';
import { resultBlock } from '@/lib/loop/results';
import { asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import type { Change } from './lesson';

// The changes that lessons make to a conversation. Unlike the loop, they can make an invalid one.

/** A new branch that keeps the first `length` messages. */
export const backTo =
  (length: number, branchName?: string): Change =>
  (conversation) =>
    fork(conversation, length, branchName);

export const say =
  (content: Json): Change =>
  (conversation) =>
    appendMessage(conversation, { role: 'user', content });

/** Adds a user message, made from the calls of the last response. */
export const reply =
  (contentFor: (calls: readonly Call[]) => readonly Json[]): Change =>
  (conversation) =>
    say(contentFor(historyOf(conversation).pairing.entries.at(-1)?.calls ?? []))(conversation);

export const resultsFor = (calls: readonly Call[], content: Json): Json[] =>
  calls.map((call) => resultBlock(call, { content }));

/** Answers the waiting calls as the learner would. The next Step appends the results. */
export const answer =
  (result: ToolResult): Change =>
  (conversation) =>
    historyOf(conversation)
      .pairing.openCalls()
      .reduce(
        (next, { id }) => withPendingResult(next, id, { output: result, producer: BY_HAND, ready: true }),
        conversation,
      );

export const setParams =
  (params: JsonObject): Change =>
  (conversation) =>
    withSetup(conversation, (setup) => ({ ...setup, params: { ...setup.params, ...params } }));

export const setTools =
  (...definitions: Json[]): Change =>
  (conversation) =>
    withSetup(conversation, (setup) => ({ ...setup, tools: definitions.map((tool) => newTool(tool)) }));

/** Sets fields on the definition of every tool. */
export const editTools =
  (fields: JsonObject): Change =>
  (conversation) =>
    withSetup(conversation, (setup) => ({
      ...setup,
      tools: setup.tools.map(({ draft, ...tool }) => ({
        ...tool,
        definition: { ...asObject(tool.definition), ...fields },
      })),
    }));

export const simulate =
  (simulation: Simulation): Change =>
  (conversation) => ({ ...conversation, simulation });
