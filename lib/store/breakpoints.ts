import { withToolBreakpoint, type Breakpoint } from '@/lib/conversation/breakpoint';
import { newId } from '@/lib/conversation/id';
import { updateConversation, useWorkbench } from './workbench';

type WithoutIdentity<Union> = Union extends unknown ? Omit<Union, 'id' | 'enabled'> : never;
export type NewBreakpoint = WithoutIdentity<Breakpoint>;

const NONE: readonly Breakpoint[] = [];

export const useBreakpoints = (): readonly Breakpoint[] =>
  useWorkbench((state) => state.conversation.breakpoints ?? NONE);

function update(change: (breakpoints: readonly Breakpoint[]) => readonly Breakpoint[]): void {
  updateConversation((conversation) => ({
    ...conversation,
    breakpoints: change(conversation.breakpoints ?? NONE),
  }));
}

export function addBreakpoint(breakpoint: NewBreakpoint): void {
  update((all) => [...all, { ...breakpoint, id: newId(), enabled: true }]);
}

export function changeBreakpoint(changed: Breakpoint): void {
  update((all) => all.map((other) => (other.id === changed.id ? changed : other)));
}

export function removeBreakpoint({ id }: Breakpoint): void {
  update((all) => all.filter((other) => other.id !== id));
}

export function setToolBreakpoint(key: string, enabled: boolean): void {
  update((all) => withToolBreakpoint(all, key, enabled));
}
