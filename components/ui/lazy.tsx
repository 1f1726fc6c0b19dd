import { lazy as lazyOnce, type ComponentType, type ReactNode } from 'react';

const failed = new Set<() => void>();

/** React's `lazy`, which would remember for good that a view could not be fetched. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): (props: Props) => ReactNode {
  const attempt = (): ComponentType<Props> =>
    lazyOnce(() =>
      load().catch((error: unknown) => {
        failed.add(() => (View = attempt()));
        throw error;
      }),
    );
  let View = attempt();
  return function Lazy(props) {
    return <View {...props} />;
  };
}

/** For a boundary that has shown the failure. Any sooner, React would try again without end. */
export function forgetFailedLoads(): void {
  failed.forEach((renew) => renew());
  failed.clear();
}
