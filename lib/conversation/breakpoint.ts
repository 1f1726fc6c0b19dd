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
