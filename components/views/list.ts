import type { ComponentType } from 'react';
import type { View } from '@/lib/store/ui';

interface ListedView {
  readonly name: View;
  readonly label: string;
  readonly purpose: string;
  /** A `lazy` component that fills a flex column. The Loop view has none, since it is always on the page. */
  readonly Content?: ComponentType;
}

/** In the order of the top bar, which also gives each its number key. */
export const VIEWS: readonly ListedView[] = [
  { name: 'loop', label: 'Loop', purpose: 'Write tools, and step through or read one conversation' },
];
