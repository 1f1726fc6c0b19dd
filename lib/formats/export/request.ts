import { fork } from '@/lib/conversation/branches';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { requestBody, type RequestHeaders } from '@/lib/conversation/setup';
import { nextSetup } from '@/lib/loop/next-request';
import { nextStep } from '@/lib/loop/next-step';
import { takeMcpTokens } from '@/lib/protocol/credentials';
import { withFields, type JsonObject } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';

export interface ExportedRequest extends RequestHeaders {
  readonly body: JsonObject;
}

/** The request that is due. Where none is, the one that ended with the last message of this sort. */
export function requestToExport(
  conversation: Conversation,
  canEndWith: (message: PairedMessage) => boolean,
): ExportedRequest {
  const { entries } = historyOf(conversation).pairing;
  const isDue = nextStep(conversation).kind === 'send';
  const length = (!isDue && entries.findLastIndex(canEndWith) + 1) || entries.length;
  const rewound = fork(conversation, length);
  const { prompt, setup: own } = branchOf(conversation);
  const setup = nextSetup(rewound);
  const messages = length > 0 ? historyOf(rewound).messages : [{ role: 'user', content: prompt || 'Hello' }];
  const body = withFields(requestBody(setup, messages), { stream: own.params.stream });
  return { body: takeMcpTokens(body).params, betas: setup.betas, version: setup.version };
}
