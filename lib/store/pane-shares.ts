import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Pane } from './ui';

/** How much room the user has given each pane, in per cent. */
export const usePaneShares = create<Readonly<Partial<Record<Pane, number>>>>()(
  process.env.LOOPSTEP_REPORT ? () => ({}) : persist(() => ({}), { name: 'loopstep:panes' }),
);

export function setPaneShare(pane: Pane, share: number | undefined): void {
  usePaneShares.setState({ [pane]: share });
}
