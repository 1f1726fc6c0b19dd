import { Component, Suspense, type ReactNode } from 'react';
import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';
import { JsonView } from './JsonView';

interface BoundaryProps {
  /** The data behind the view, shown as JSON in its place. New data gets a new try. */
  readonly raw?: Json;
  readonly loading?: ReactNode;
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
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    const { raw, loading, children } = this.props;
    if (this.state.error === undefined) return <Suspense fallback={loading}>{children}</Suspense>;
    return (
      <div className="space-y-1 p-2">
        <p role="alert" className="text-sm text-danger">
          This could not be shown: {this.state.error}
        </p>
        {raw !== undefined && <JsonView value={raw} />}
      </div>
    );
  }
}
