import { Suspense, use, type ComponentType, type ReactNode, type SuspenseProps } from 'react';
import { create } from 'zustand';

const failed = new Set<() => void>();
const useArrivals = create(() => 0);

export interface Lazy<Props = object> {
  (props: Props): ReactNode;
  /** Fetches it before it is needed. A failure is not kept, so that its first use tries again. */
  readonly preload: () => Promise<unknown>;
}

/** React's `lazy`, which would remember for good that a view could not be fetched, and cannot fetch ahead. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): Lazy<Props> {
  let attempt: ReturnType<typeof load> | undefined;
  const forget = (): void => (attempt = undefined);
  const begin = (): ReturnType<typeof load> => {
    const begun = load();
    begun.then(
      (value) => {
        // By these `use` knows that it need not suspend.
        void Object.assign(begun, { status: 'fulfilled', value });
        useArrivals.setState((count) => count + 1);
      },
      () => failed.add(forget),
    );
    return begun;
  };
  const fetched = (): ReturnType<typeof load> => (attempt ??= begin());
  function Lazy(props: Props): ReactNode {
    const { default: View } = use(fetched());
    return <View {...props} />;
  }
  return Object.assign(Lazy, { preload: () => fetched().catch(forget) });
}

/** `Suspense` keeps its fallback for at least 300 ms unless it is rendered anew, as this is when a view arrives. */
export function Loading(props: SuspenseProps): ReactNode {
  useArrivals();
  return <Suspense {...props} />;
}

/** For a boundary that has shown the failure. Any sooner, React would try again without end. */
export function forgetFailedLoads(): void {
  failed.forEach((renew) => renew());
  failed.clear();
}
