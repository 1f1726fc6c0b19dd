import { lazy as lazyOnce, useEffect, useState, type ComponentType, type ReactNode } from 'react';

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

/** For a whole screen. It does not suspend, since React holds back whatever has for at least 300 ms. */
export function lazyScreen(load: () => Promise<{ default: ComponentType }>): () => ReactNode {
  let loaded: ComponentType | undefined;
  return function LazyScreen() {
    const [{ Screen, error }, settle] = useState<{ Screen?: ComponentType; error?: unknown }>({
      Screen: loaded,
    });
    useEffect(() => {
      if (Screen) return;
      load().then(
        (module) => settle({ Screen: (loaded = module.default) }),
        (failure: unknown) => settle({ error: failure }),
      );
    }, [Screen]);
    if (error) throw error;
    return Screen && <Screen />;
  };
}

/** For a boundary that has shown the failure. Any sooner, React would try again without end. */
export function forgetFailedLoads(): void {
  failed.forEach((renew) => renew());
  failed.clear();
}
