import { withPendingResult, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BY_HAND, type ToolResult } from '@/lib/conversation/result-source';
import { requestBody } from '@/lib/conversation/setup';
import { responseOf, type Exchange } from '@/lib/conversation/tree';
import { simulatorSource } from '@/lib/simulator';
import type { ModelSourceFor } from '@/lib/model/source';
import { blocksOf, textOf } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { createResultSources } from '@/lib/tools/sources';
import type { Halt } from './loop';
import { nextSetup } from './next-request';
import { Runner } from './runner';

const resultSources = createResultSources({
  runMockJob: () => Promise.reject(new Error('Tests have no worker.')),
});

/** A runner with the short cuts that tests and conformance want. It uses the simulator unless given another source. */
export class TestRunner extends Runner {
  constructor(conversation: Conversation, modelFor: ModelSourceFor = simulatorSource) {
    super(conversation, { modelFor, resultSources });
  }

  /** Runs on, and gives each call that is left to the user its result. */
  async runAnswering(resultFor: (call: Call) => ToolResult): Promise<Halt> {
    const halt = await this.run();
    if (halt.kind !== 'waiting') return halt;
    for (const call of halt.calls) this.answer(call.id, resultFor(call));
    return this.runAnswering(resultFor);
  }

  answer(callId: string, result: ToolResult): void {
    this.update((conversation) =>
      withPendingResult(conversation, callId, { output: result, producer: BY_HAND, ready: true }),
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
