import { withPendingResult, type Conversation } from '@/lib/conversation/conversation';

import { historyOf } from '@/lib/conversation/history';
import type { ToolResult } from '@/lib/conversation/result-source';
import { requestBody } from '@/lib/conversation/setup';
import { responseOf, type Exchange } from '@/lib/conversation/tree';
import { simulatorSource } from '@/lib/simulator';
import type { ModelSource } from '@/lib/model/source';
import { blocksOf, textOf } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { createResultSources } from '@/lib/tools/sources';
import type { LoopHost } from './host';
import { run, step, type Halt } from './loop';
import { nextSetup } from './next-request';

/** Drives the real loop in tests and in conformance: on the simulator, unless given another source. */
export class TestHost implements LoopHost {
  resultSources = createResultSources({
    runMockJob: () => Promise.reject(new Error('This host has no worker.')),
  });

  constructor(
    public conversation: Conversation,
    public source?: ModelSource,
  ) {}

  get model(): ModelSource {
    return this.source ?? simulatorSource({ simulation: this.conversation.simulation });
  }

  read(): Conversation {
    return this.conversation;
  }

  update(change: (conversation: Conversation) => Conversation): void {
    this.conversation = change(this.conversation);
  }

  step(signal = new AbortController().signal): Promise<Halt | undefined> {
    return step(this, signal);
  }

  /** Runs on, and gives `reply`'s output to each call that is left to the user. */
  async run(reply?: (call: Call) => ToolResult): Promise<Halt> {
    const halt = await run(this, new AbortController().signal);
    if (halt.kind !== 'waiting' || !reply) return halt;
    for (const call of halt.calls) this.answer(call.id, reply(call));
    return this.run(reply);
  }

  answer(callId: string, output: ToolResult): void {
    this.update((conversation) =>
      withPendingResult(conversation, callId, { output, producer: 'you', ready: true }),
    );
  }

  get messages(): readonly Json[] {
    return historyOf(this.conversation).messages;
  }

  get calls(): Call[] {
    return historyOf(this.conversation).pairing.entries.flatMap((entry) => entry.calls);
  }

  get runningCalls(): Call[] {
    return historyOf(this.conversation).pairing.runningCalls();
  }

  /** The text of the last message. */
  get text(): string {
    return textOf(blocksOf(this.messages.at(-1)));
  }

  get exchange(): Exchange | undefined {
    return this.conversation.tree.exchanges.at(-1);
  }

  get response(): JsonObject | undefined {
    return this.exchange && responseOf(this.conversation.tree, this.exchange);
  }

  /** The body that would be sent next. */
  get request(): JsonObject {
    return requestBody(nextSetup(this.conversation), this.messages);
  }
}
