import type { Conversation } from '@/lib/conversation/conversation';
import { runOf, type Run } from '@/lib/conversation/run';
import { activityOf, type Activity } from './activity';
import type { Unit } from './charges';
import { layOut, type Layout } from './context';
import { missOf, type Miss } from './misses';
import { requestsOf, type ProfiledRequest, type Range } from './requests';
import { unusedIn, type Unused } from './uncalled';

/** A whole run, measured once. The figures for any range of it follow from this in linear time. */
export interface Profile extends Activity {
  readonly run: Run;
  readonly requests: readonly ProfiledRequest[];
  readonly layout: Layout;
  /** By request. */
  readonly misses: readonly (Miss | undefined)[];
  readonly unused: readonly Unused[];
  readonly unit: Unit;
}

/** The profile of the run that the current branch belongs to. */
export function profileOf(conversation: Conversation): Profile {
  const run = runOf(conversation);
  const requests = requestsOf(conversation, run);
  const layout = layOut(run.tree, requests);
  const activity = activityOf(run.tree, requests, run.heads);
  return {
    ...activity,
    run,
    requests,
    layout,
    misses: requests.map((request) => missOf(run.tree, request, layout.contexts[request.index])),
    unused: unusedIn(layout.pieces, activity.calls),
    unit: requests.some(({ cost }) => cost) ? 'dollars' : 'tokens',
  };
}

export const wholeOf = ({ requests }: Profile): Range => ({ from: 0, to: requests.length });
