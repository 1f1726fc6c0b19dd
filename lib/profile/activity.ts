import { toolNameOf } from '@/lib/conversation/block-filter';
import { cyclesIn } from '@/lib/conversation/cycles';
import { pair } from '@/lib/conversation/history';
import type { SubAgent } from '@/lib/conversation/run';
import { messageAt, rowAt, stampAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { isFailedResult, roleOf } from '@/lib/protocol/blocks';
import type { Json } from '@/lib/protocol/json';
import { isPrompt, Pairing, type Call, type PairedMessage } from '@/lib/protocol/pairing';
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

interface Prompt {
  /** The first request that carried it. */
  readonly request: ProfiledRequest;
  readonly spot: Spot;
  readonly at?: number;
}

/** The same calls with the same results, time and again. */
interface Circle {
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
  /** A summary needs none, so they are looked for when asked. */
  readonly circles: () => readonly Circle[];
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

/** What the run's requests tell, and then what its histories hold beyond them. */
export class ActivityLog {
  /** How many requests it has been given. */
  length = 0;
  readonly #stories = new Map<SubAgent | undefined, Story>();
  readonly #seen = new Map<NodeId | null, Told>();
  readonly #times: Span[] = [];

  add(tree: Tree, requests: readonly ProfiledRequest[]): void {
    for (const request of requests) {
      const { parent, reply, length, subAgent, time } = request;
      const story = this.#stories.get(subAgent) ?? new Story();
      this.#stories.set(subAgent, story);
      const { nodes } = this.#newDownTo(tree, parent, story.told.length > 0);
      let message = length - nodes.length;
      for (const node of nodes) this.#tell(story, { node, message: message++, request, role: 'sent' });
      if (reply !== undefined) this.#tell(story, { node: reply, message, request, role: 'reply' });
      if (time) this.#times.push(time);
    }
    this.length += requests.length;
    for (const story of this.#stories.values()) story.read(tree);
  }

  /** What no request has carried yet is told to copies, since the next request will tell it otherwise. */
  upTo(tree: Tree, heads: readonly (NodeId | null)[]): Activity {
    const stories = new Map(Array.from(this.#stories, ([subAgent, story]) => [subAgent, story.copy()]));
    const unsent: NodeId[] = [];
    for (const head of heads) {
      const { nodes, above } = this.#newDownTo(tree, head, false);
      const last = this.#seen.get(above);
      const story = last && stories.get(last.request.subAgent);
      if (!story) continue;
      for (const [at, node] of nodes.entries()) {
        this.#tell(story, { node, message: last.message + 1 + at, request: last.request, role: 'unsent' });
        unsent.push(node);
      }
    }
    for (const node of unsent) this.#seen.delete(node);

    const calls: ProfiledCall[] = [];
    const times = [...this.#times];
    for (const story of stories.values()) {
      story.read(tree);
      for (const call of story.calls) {
        calls.push(call);
        if (call.time) times.push(call.time);
      }
    }
    return {
      calls: calls.sort((a, b) => a.request.index - b.request.index),
      prompts: stories.get(undefined)?.prompts ?? [],
      circles: () => [...stories.values()].flatMap((story) => story.circles()),
      busy: merged(times),
    };
  }

  #tell(story: Story, told: Told): void {
    story.told.push(told);
    this.#seen.set(told.node, told);
  }

  /** The nodes down to `last` that are new, and the one above them. */
  #newDownTo(
    tree: Tree,
    last: NodeId | null,
    stopsAtTurn: boolean,
  ): { nodes: NodeId[]; above: NodeId | null } {
    const nodes: NodeId[] = [];
    for (let id = last; id !== null;) {
      const { parent, twinOf: node = id } = rowAt(tree.nodes, id);
      if (this.#seen.has(node) || (stopsAtTurn && roleOf(messageAt(tree, node)) === 'assistant'))
        return { nodes: nodes.reverse(), above: node };
      nodes.push(node);
      id = parent;
    }
    return { nodes: nodes.reverse(), above: null };
  }
}

/** One agent's messages as one history, with each message once however the client rewrote it afterwards. */
class Story {
  #pairing = new Pairing([]);
  #isRewritten = false;

  constructor(
    readonly told: Told[] = [],
    readonly calls: ProfiledCall[] = [],
    readonly prompts: Prompt[] = [],
    /** By message that has been read, how many calls came before it. */
    private readonly callsBefore: number[] = [],
  ) {}

  copy(): Story {
    const copy = new Story([...this.told], [...this.calls], [...this.prompts], [...this.callsBefore]);
    [copy.#pairing, copy.#isRewritten] = [this.#pairing, this.#isRewritten];
    return copy;
  }

  /** Finds the prompts, calls and results in what has been told since the last time. */
  read(tree: Tree): void {
    const done = this.callsBefore.length;
    const unread = this.told.slice(done);
    if (unread.length === 0) return;
    const messages = this.#pairing.messages.concat(unread.map(({ node }) => messageAt(tree, node)));
    this.#isRewritten ||= unread.some(({ request }) => request.rewrite);
    // With no rewrite, the story is the history, whose pairing the other views have made already.
    this.#pairing = this.#isRewritten ? new Pairing(messages, this.#pairing) : pair(messages);
    for (const entry of this.#pairing.entries.slice(done)) this.#readMessage(tree, entry);
  }

  circles(): Circle[] {
    const profiled = (call: Call): ProfiledCall => rowAt(this.calls, this.#indexOf(call));
    return cyclesIn(this.#pairing, 1).map(({ lap, repeats }) => ({
      tools: [...new Set(lap.map((call) => profiled(call).tool))],
      laps: Math.floor(1 + repeats.length / lap.length),
      hasFailures: lap.some((call) => profiled(call).isFailed),
      repeats: [...new Set(repeats.map((call) => profiled(call).request))],
    }));
  }

  #readMessage(tree: Tree, entry: PairedMessage): void {
    const { node, message, request, role } = rowAt(this.told, entry.index);
    const { branch } = request.spot;
    const sentAt = role === 'sent' ? request.exchange?.startedAt : undefined;
    this.callsBefore.push(this.calls.length);

    // What opens a rewritten history is the client's summary.
    if (isPrompt(entry) && role === 'sent' && !(message === 0 && request.rewrite)) {
      const stamped = stampAt(tree, node)?.at;
      const at = stamped === undefined ? sentAt : Math.min(stamped, sentAt ?? stamped);
      this.prompts.push({ request, spot: { branch, message, block: 0 }, at });
    }
    for (const { block, index } of entry.calls) {
      const start = role === 'reply' ? (stampAt(tree, node, index)?.at ?? request.time?.end) : undefined;
      this.calls.push({
        tool: toolNameOf(block),
        block,
        request,
        isFailed: false,
        spot: { branch, message, block: index },
        time: spanOf(start, start),
        isBounded: false,
      });
    }
    for (const { call, block, index } of entry.results) {
      if (!call) continue;
      const at = this.#indexOf(call);
      const open = rowAt(this.calls, at);
      const start = open.time?.start;
      const stamped = stampAt(tree, node, index)?.at;
      this.calls[at] = {
        tool: open.tool,
        block: open.block,
        request: open.request,
        isFailed: isFailedResult(block),
        spot: { branch, message, block: index },
        time: spanOf(start, start && Math.max(stamped ?? sentAt ?? start, start)),
        isBounded: stamped === undefined && sentAt !== undefined,
      };
    }
  }

  #indexOf(call: Call): number {
    return rowAt(this.callsBefore, call.owner.index) + call.owner.calls.indexOf(call);
  }
}
