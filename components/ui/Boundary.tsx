import { Component, type ReactNode } from 'react';
import t from '@/lib/messages/en/shell';
import type { Json } from '@/lib/protocol/json';
import { explain } from '@/lib/store/notices';
import { Button } from './Button';
import { JsonView } from './JsonView';
import { forgetFailedLoads, Loading } from './lazy';

interface BoundaryProps {
  /** The data behind the view, shown as JSON in its place. New data gets a new try. */
  readonly raw?: Json;
  readonly loading?: ReactNode;
  /** Goes round the account of a failure. */
  readonly frame?: (failure: ReactNode) => ReactNode;
  readonly children: ReactNode;
}

interface BoundaryState {
  readonly raw?: Json;
  readonly error?: string;
}

/** Lets a view load late, or fail, without taking its neighbours with it. */
export class Boundary extends Component<BoundaryProps, BoundaryState> {
  override state: BoundaryState = {};

  static getDerivedStateFromProps({ raw }: BoundaryProps, state: BoundaryState): BoundaryState | null {
    return Object.is(raw, state.raw) ? null : { raw, error: undefined };
  }

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { error: explain(error) };
  }

  override componentDidCatch(): void {
    forgetFailedLoads();
  }

  override render(): ReactNode {
    const { raw, loading, frame, children } = this.props;
    if (this.state.error === undefined) return <Loading fallback={loading}>{children}</Loading>;
    const failure = (
      <div className="space-y-1 p-2">
        <p role="alert" className="text-sm text-danger">
          {t.couldNotShow({ error: this.state.error })}
        </p>
        <Button small onClick={() => this.setState({ error: undefined })}>
          {t.tryAgain}
        </Button>
        {raw !== undefined && <JsonView value={raw} />}
      </div>
    );
    return frame?.(failure) ?? failure;
  }
}
