import { newId } from './id';
import type { InputCondition } from './result-source';

/** Where Step and Run stop in the workbench. Repeat and the command line run past them. */
export type Breakpoint = { readonly id: string; readonly enabled: boolean } &
  /** `tool` is a tool's key. Without one, any tool. */
  (
    | { readonly kind: 'call'; readonly tool?: string; readonly when?: readonly InputCondition[] }
    | { readonly kind: 'error' }
    | { readonly kind: 'stop-reason'; readonly reason: string }
    /** A finding that the last step brought, of this severity or worse. */
    | { readonly kind: 'finding'; readonly severity: 'error' | 'warning' | 'advice' }
  );

export const isOnTool = (breakpoint: Breakpoint, key: string): boolean =>
  breakpoint.kind === 'call' && breakpoint.tool === key;

/** One with conditions took some typing, so it is switched off rather than removed. */
export function withToolBreakpoint(all: readonly Breakpoint[], key: string, enabled: boolean): Breakpoint[] {
  if (!all.some((breakpoint) => isOnTool(breakpoint, key)))
    return [...all, { id: newId(), enabled, kind: 'call', tool: key }];
  return all.flatMap((breakpoint) => {
    if (breakpoint.kind !== 'call' || breakpoint.tool !== key) return [breakpoint];
    return enabled || breakpoint.when?.length ? [{ ...breakpoint, enabled }] : [];
  });
}
