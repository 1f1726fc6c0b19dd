import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { definitionsOf, withDefaults, type Setup } from '@/lib/conversation/setup';
import { exchangeAt, type ModelSourceKind } from '@/lib/conversation/tree';
import { asObject, asString, isObject, withFields, type Json } from '@/lib/protocol/json';
import { isSimulated } from '@/lib/protocol/simulated';
import { providesCodeExecution } from '@/lib/protocol/tools';

/** The branch's set-up as it is sent next: without drafts, and with what the loop carries between requests. */
export function nextSetup(conversation: Conversation, source?: ModelSourceKind): Setup {
  const { params, tools, betas, version } = withDefaults(branchOf(conversation).setup);
  return {
    params: withFields(params, {
      container: nextContainer(conversation, source),
      resumption: nextResumption(conversation),
      stream: params.stream ?? (params.max_tokens === 0 ? undefined : true),
    }),
    tools: tools.map(({ draft, ...tool }) => tool),
    betas,
    version,
  };
}

/** Suspended code lives in its container, so the latest one goes back for as long as code execution is offered. */
function nextContainer(conversation: Conversation, source: ModelSourceKind | undefined): Json | undefined {
  const { setup } = branchOf(conversation);
  const own = setup.params.container;
  if (!definitionsOf(setup).some(providesCodeExecution)) return own;
  const containerAt = (id: number): string =>
    asString(asObject(exchangeAt(conversation.tree, id)?.response?.container).id);
  const latest = historyOf(conversation).path.findLast(containerAt);
  if (latest === undefined || (source === 'api' && isSimulated(containerAt(latest)))) return own;
  return isObject(own) ? { ...own, id: containerAt(latest) } : containerAt(latest);
}

/** A token continues just the response that gave it. */
function nextResumption(conversation: Conversation): Json | undefined {
  const { head, setup } = branchOf(conversation);
  const own = setup.params.resumption;
  const details = asObject(exchangeAt(conversation.tree, head)?.response?.stop_details);
  const token = asString(asObject(details.resumption).token);
  if (token) return { ...asObject(own), type: 'enabled', token };
  return isObject(own) ? withFields(own, { token: undefined }) : own;
}
