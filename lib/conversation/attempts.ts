import { originalOf, type Exchange, type ExchangeId, type NodeId, type Tree } from './tree';

export interface Attempt {
  /** The request's last message: -1 where it had none. */
  readonly message: number;
  readonly exchange: ExchangeId;
}

export const wasRefused = ({ failure }: Exchange): boolean =>
  failure?.status === 400 || failure?.type === 'invalid_request_error';

/** The requests along a path that brought no whole response, in order. */
export function failedAttempts(tree: Tree, path: readonly NodeId[]): Attempt[] {
  const byNode = new Map<NodeId | null, ExchangeId[]>();
  tree.exchanges.forEach(({ failure, reply, parent }, id) => {
    if (!failure || reply !== undefined) return;
    const after = originalOf(tree, parent);
    byNode.set(after, [...(byNode.get(after) ?? []), id]);
  });
  const attempts: Attempt[] = [];
  for (let message = -1; byNode.size > 0 && message < path.length; message++) {
    byNode
      .get(originalOf(tree, path[message] ?? null))
      ?.forEach((exchange) => attempts.push({ message, exchange }));
  }
  return attempts;
}
