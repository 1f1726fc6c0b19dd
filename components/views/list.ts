import type { ComponentType } from 'react';
import { lazyScreen } from '@/components/ui/lazy';
import type { View } from '@/lib/store/ui';

interface ListedView {
  readonly name: View;
  readonly label: string;
  readonly purpose: string;
  /** A `lazyScreen` component that fills a flex column. The Loop view has none, since it is always on the page. */
  readonly Content?: ComponentType;
}

const OF_ONE_CONVERSATION: readonly ListedView[] = [
  {
    name: 'loop',
    label: 'Loop',
    purpose: process.env.LOOPSTEP_REPORT
      ? 'Step through or read the conversation'
      : 'Write tools, and step through or read one conversation',
  },
  {
    name: 'profile',
    label: 'Profile',
    purpose: "See where a whole run's time, context and money went",
    Content: lazyScreen(() => import('@/components/profile/Profile')),
  },
];

/** In the order of the top bar, which also gives each its number key. */
export const VIEWS: readonly ListedView[] = process.env.LOOPSTEP_REPORT
  ? OF_ONE_CONVERSATION
  : [
      ...OF_ONE_CONVERSATION,
      {
        name: 'traces',
        label: 'Traces',
        purpose: 'See which of many conversations failed, why, and what they cost',
        Content: lazyScreen(() => import('@/components/traces/TracesView')),
      },
      {
        name: 'suite',
        label: 'Suite',
        purpose: 'Run many prompts against several set-ups, and see whether a change helped',
        Content: lazyScreen(() => import('@/components/suite/SuiteView')),
      },
    ];
