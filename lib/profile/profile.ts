import { depthsOf } from '@/lib/conversation/branch-tree';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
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

/** Each look at the activity goes over the whole history, so it takes many requests at a time. */
const ACTIVITY_STEP = 2000;

/** Measures a run request by request. Given one that begins with the last, it measures only the rest. */
export class Profiler {
  #tree = EMPTY_TREE;
  #prices = givenPrices();
  #depths: number[] = [];
  #requests: readonly ProfiledRequest[] = [];
  /** What `#requests` are all the requests of. */
  #listed?: { readonly run: Run; readonly branch: BranchId };
  #activity = new ActivityLog();
  #layout = new LayoutBuilder();

  profileOf(conversation: Conversation): Profile {
    const run = runOf(conversation);
    this.#list(conversation, () => true);
    const [requests, builder] = [this.#requests, this.#layout];
    this.#activity.add(run.tree, requests.slice(this.#activity.length));
    const unit: Unit = requests.some(({ cost }) => cost) ? 'dollars' : 'tokens';
    const lazy = new LazyLayout(() => builder.layOut(run.tree, requests));
    return Object.assign(lazy, this.#activity.upTo(run.tree, run.heads), { run, requests, unit });
  }

  /** Does some of the work of `profileOf`, and more while it `hasTime`. Tells whether all of it is done. */
  advance(conversation: Conversation, hasTime: () => boolean): boolean {
    if (!this.#list(conversation, hasTime)) return false;
    const [tree, requests, activity] = [this.#tree, this.#requests, this.#activity];
    while (activity.length < requests.length) {
      activity.add(tree, requests.slice(activity.length, activity.length + ACTIVITY_STEP));
      if (!hasTime()) return false;
    }
    return this.#layout.add(tree, requests, hasTime);
  }

  #list(conversation: Conversation, hasTime: () => boolean): boolean {
    const { tree, current: branch } = conversation;
    const run = runOf(conversation);
    const isStale = this.#prices !== givenPrices() || !grewFrom(this.#tree, tree);
    if (!isStale && this.#listed?.run === run && this.#listed.branch === branch) return true;
    const earlier = isStale ? [] : this.#requests;
    const depths = depthsOf(tree, isStale ? [] : this.#depths);
    const requests: ProfiledRequest[] = [];
    let kept = 0;
    let isWhole = true;
    for (const request of requestsOf(conversation, run, depths, earlier)) {
      requests.push(request);
      if (request === earlier[kept]) kept++;
      else if (!(isWhole = hasTime())) break;
    }
    if (kept < this.#requests.length)
      [this.#activity, this.#layout] = [new ActivityLog(), new LayoutBuilder()];
    [this.#tree, this.#prices, this.#depths, this.#requests] = [tree, givenPrices(), depths, requests];
    this.#listed = isWhole ? { run, branch } : undefined;
    return isWhole;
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
