import { lazy, type Lazy } from '@/components/ui/lazy';
import t from '@/lib/messages/en/shell';
import type { View } from '@/lib/store/ui';

interface ListedView {
  readonly name: View;

  /** It fills a flex column. The Loop view has none, since it is always on the page. */
  readonly Content?: Lazy;
}

export const viewLabel = (view: View): string => t[`view:${view}`];

export const purposeOf = (view: View): string =>
  process.env.LOOPSTEP_REPORT && view === 'loop' ? t.purposeInReport : t[`purpose:${view}`];

const OF_ONE_CONVERSATION: readonly ListedView[] = [
  { name: 'loop' },
  { name: 'profile', Content: lazy(() => import('@/components/profile/Profile')) },
];

/** In the order of the top bar, which also gives each its number key. */
export const VIEWS: readonly ListedView[] = process.env.LOOPSTEP_REPORT
  ? OF_ONE_CONVERSATION
  : [
      ...OF_ONE_CONVERSATION,
      { name: 'traces', Content: lazy(() => import('@/components/traces/TracesView')) },
      { name: 'suite', Content: lazy(() => import('@/components/suite/SuiteView')) },
    ];
