import { depthsOf } from '@/lib/conversation/branch-tree';
import type { Conversation } from '@/lib/conversation/conversation';
import { runOf, type Run } from '@/lib/conversation/run';
import { EMPTY_TREE, type Tree } from '@/lib/conversation/tree';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { givenPrices } from '@/lib/protocol/prices';
import { ActivityLog, type Activity } from './activity';
import type { Unit } from './charges';
import { LayoutBuilder, type Layout } from './context';
import { requestsOf, type ProfiledRequest, type Range } from './requests';

/** A whole run, measured once. The figures for any range of it follow from this in linear time. */
export interface Profile extends Activity {
  readonly run: Run;
  readonly requests: readonly ProfiledRequest[];
  /** Worked out when it is first read, since a summary needs none of it. */
  readonly layout: Layout;
  readonly unit: Unit;
}

/** The profile of the run that the current branch belongs to. */
export const profileOf = (conversation: Conversation): Profile => new Profiler().profileOf(conversation);

/** Measures a run request by request. Given one that begins with the last, it measures only the rest. */
export class Profiler {
  #tree = EMPTY_TREE;
  #prices = givenPrices();
  #depths: number[] = [];
  #requests: readonly ProfiledRequest[] = [];
  #activity = new ActivityLog();
  #layout = new LayoutBuilder();

  profileOf(conversation: Conversation): Profile {
    const run = runOf(conversation);
    this.#measure(conversation, Infinity);
    const [requests, builder] = [this.#requests, this.#layout];
    const unit: Unit = requests.some(({ cost }) => cost) ? 'dollars' : 'tokens';
    const lazy = new LazyLayout(() => builder.layOut(run.tree, requests));
    return Object.assign(lazy, this.#activity.upTo(run.tree, run.heads), { run, requests, unit });
  }

  /** Does the work for at most this many more requests, and tells whether that was all. */
  advance(conversation: Conversation, most: number): boolean {
    const isDone = this.#measure(conversation, most);
    this.#layout.layOut(conversation.tree, this.#requests);
    return isDone;
  }

  #measure(conversation: Conversation, most: number): boolean {
    const { tree } = conversation;
    const isStale = this.#prices !== givenPrices() || !grewFrom(this.#tree, tree);
    const earlier = isStale ? [] : this.#requests;
    const depths = depthsOf(tree, isStale ? [] : this.#depths);
    const requests: ProfiledRequest[] = [];
    let kept = 0;
    for (const request of requestsOf(conversation, runOf(conversation), depths, earlier)) {
      if (request === earlier[kept]) kept++;
      if (requests.push(request) === kept + most) break;
    }
    if (kept < this.#requests.length) {
      [this.#activity, this.#layout, kept] = [new ActivityLog(), new LayoutBuilder(), 0];
      requests.splice(most);
    }
    [this.#tree, this.#prices, this.#depths, this.#requests] = [tree, givenPrices(), depths, requests];
    this.#activity.add(tree, requests.slice(kept));
    return requests.length < kept + most;
  }
}

/** V8 puts the getter of an object literal among its old objects, where it would keep a whole trace alive. */
class LazyLayout {
  readonly #layOut: () => Layout;
  #layout?: Layout;

  constructor(layOut: () => Layout) {
    this.#layOut = layOut;
  }

  get layout(): Layout {
    return (this.#layout ??= this.#layOut());
  }
}

const grewFrom = (earlier: Tree, tree: Tree): boolean =>
  (['messages', 'setups', 'nodes'] as const).every(
    (table) =>
      earlier[table] === tree[table] ||
      commonPrefixLength<unknown>(earlier[table], tree[table]) === earlier[table].length,
  );

export const wholeOf = ({ requests }: Profile): Range => ({ from: 0, to: requests.length });
