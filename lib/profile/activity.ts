import { toolNameOf } from '@/lib/conversation/block-filter';
import { cyclesIn } from '@/lib/conversation/cycles';
import { pair } from '@/lib/conversation/history';
import type { SubAgent } from '@/lib/conversation/run';
import { messageAt, rowAt, stampAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { isFailedResult, roleOf } from '@/lib/protocol/blocks';
import type { Json } from '@/lib/protocol/json';
import { isPrompt, Pairing, type Call, type Result } from '@/lib/protocol/pairing';
import type { ProfiledRequest, Spot } from './requests';
import { merged, spanOf, type Span } from './spans';

export interface ProfiledCall {
  readonly tool: string;
  readonly block: Json;
  /** The request whose response made it, or for older history the first that carried it. */
  readonly request: ProfiledRequest;
  readonly isFailed: boolean;
  /** Its result, or without one the call. */
  readonly spot: Spot;
  readonly time?: Span;
  /** The result has no time of its own, so `time` ends when the request that carried it went out. */
  readonly isBounded: boolean;
}

export interface Prompt {
  /** The first request that carried it. */
  readonly request: ProfiledRequest;
  readonly spot: Spot;
  readonly at?: number;
}

/** The same calls with the same results, time and again. */
export interface Circle {
  readonly tools: readonly string[];
  readonly laps: number;
  readonly hasFailures: boolean;
  /** The requests that made the calls after the first time round. */
  readonly repeats: readonly ProfiledRequest[];
}

/** What happened between the requests. */
export interface Activity {
  readonly calls: readonly ProfiledCall[];
  readonly prompts: readonly Prompt[];
  readonly circles: readonly Circle[];
  /** When a model or a tool was at work, where the trace says. */
  readonly busy: readonly Span[];
}

/** A message, where it first appeared. */
interface Told {
  readonly node: NodeId;
  readonly message: number;
  readonly request: ProfiledRequest;
  readonly role: 'sent' | 'reply' | 'unsent';
}

export function activityOf(
  tree: Tree,
  requests: readonly ProfiledRequest[],
  heads: readonly (NodeId | null)[],
): Activity {
  const calls: ProfiledCall[] = [];
  const prompts: Prompt[] = [];
  const circles: Circle[] = [];
  for (const [subAgent, told] of storiesOf(tree, requests, heads)) {
    const messages = told.map(({ node }) => messageAt(tree, node));
    // With no rewrite, the story is the history, whose pairing the other views have made already.
    const pairing = told.some(({ request }) => request.rewrite) ? new Pairing(messages) : pair(messages);
    const results = new Map<Call | undefined, Result>();
    for (const entry of pairing.entries) for (const result of entry.results) results.set(result.call, result);
    const requestOf = ({ owner }: Call): ProfiledRequest => rowAt(told, owner.index).request;
    const isFailed = (call: Call): boolean => isFailedResult(results.get(call)?.block);

    for (const entry of pairing.entries) {
      const here = rowAt(told, entry.index);
      // What opens a rewritten history is the client's summary.
      const isSummary = here.message === 0 && here.request.rewrite !== undefined;
      if (!subAgent && isPrompt(entry) && here.role === 'sent' && !isSummary) {
        const [stamped, sent] = [stampAt(tree, here.node)?.at, here.request.exchange?.startedAt];
        const at = stamped === undefined ? sent : Math.min(stamped, sent ?? stamped);
        prompts.push({ request: here.request, spot: spotOf(here, 0), at });
      }
      for (const call of entry.calls) {
        const result = results.get(call);
        const there = result && rowAt(told, result.owner.index);
        const start =
          here.role === 'reply'
            ? (stampAt(tree, here.node, call.index)?.at ?? here.request.time?.end)
            : undefined;
        const stamped = there && stampAt(tree, there.node, result.index)?.at;
        const bound = there?.role === 'sent' ? there.request.exchange?.startedAt : undefined;
        calls.push({
          tool: toolNameOf(call.block),
          block: call.block,
          request: here.request,
          isFailed: isFailed(call),
          spot: there ? spotOf(there, result.index) : spotOf(here, call.index),
          time: spanOf(start, start && Math.max(stamped ?? bound ?? start, start)),
          isBounded: stamped === undefined && bound !== undefined,
        });
      }
    }
    for (const { lap, repeats } of cyclesIn(pairing, 1)) {
      circles.push({
        tools: [...new Set(lap.map(({ block }) => toolNameOf(block)))],
        laps: Math.floor(1 + repeats.length / lap.length),
        hasFailures: lap.some(isFailed),
        repeats: [...new Set(repeats.map(requestOf))],
      });
    }
  }
  const busy = merged([...requests, ...calls].map(({ time }) => time).filter((time) => time !== undefined));
  return { calls: calls.sort((a, b) => a.request.index - b.request.index), prompts, circles, busy };
}

const spotOf = ({ request, message }: Told, block: number): Spot => ({
  branch: request.spot.branch,
  message,
  block,
});

/** Each agent's messages as one history, with each message once however the client rewrote it afterwards. */
function storiesOf(
  tree: Tree,
  requests: readonly ProfiledRequest[],
  heads: readonly (NodeId | null)[],
): Map<SubAgent | undefined, Told[]> {
  const stories = new Map<SubAgent | undefined, Told[]>();
  const seen = new Map<NodeId | null, Told>();
  const tell = (told: Told): void => {
    const { subAgent } = told.request;
    if (!stories.get(subAgent)?.push(told)) stories.set(subAgent, [told]);
    seen.set(told.node, told);
  };
  /** The nodes down to `last` that are new, and the one above them. */
  const newDownTo = (last: NodeId | null, stopsAtTurn: boolean): [NodeId[], NodeId | null] => {
    const nodes: NodeId[] = [];
    for (let id = last; id !== null;) {
      const { parent, twinOf: node = id } = rowAt(tree.nodes, id);
      if (seen.has(node) || (stopsAtTurn && roleOf(messageAt(tree, node)) === 'assistant'))
        return [nodes.reverse(), node];
      nodes.push(node);
      id = parent;
    }
    return [nodes.reverse(), null];
  };

  for (const request of requests) {
    const { parent, reply, length, subAgent } = request;
    const [nodes] = newDownTo(parent, stories.has(subAgent));
    nodes.forEach((node, at) => tell({ node, message: length - nodes.length + at, request, role: 'sent' }));
    if (reply !== undefined) tell({ node: reply, message: length, request, role: 'reply' });
  }
  for (const head of heads) {
    const [nodes, above] = newDownTo(head, false);
    const last = seen.get(above);
    if (!last) continue;
    const { request, message } = last;
    nodes.forEach((node, at) => tell({ node, message: message + 1 + at, request, role: 'unsent' }));
  }
  return stories;
}
