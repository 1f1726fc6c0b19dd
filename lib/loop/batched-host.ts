import type { Conversation } from '@/lib/conversation/conversation';
import type { LoopHost } from './host';

/** Often enough that a response still looks streamed. */
const BATCH_MS = 50;
/** Where whole iterations go by within a batch, nobody can read along. */
const RACING_BATCH_MS = 200;

type Change = Parameters<LoopHost['update']>[0];

/**
 * Lets the loop get ahead of the page. With mocks and the simulator it gets many results and takes many steps within
 * a frame, and rendering, checking and saving each would cost several times more than they do.
 */
export async function withBatchedUpdates<Result>(
  host: LoopHost,
  signal: AbortSignal,
  drive: (host: LoopHost) => Promise<Result>,
): Promise<Result> {
  let pending: Change[] = [];
  let base = host.read();
  let ahead = base;

  const read = (): Conversation => {
    // The user has edited something meanwhile, so the pending changes go on top of that.
    if (host.read() !== base) {
      base = host.read();
      ahead = pending.reduce((conversation, change) => change(conversation), base);
    }
    return ahead;
  };
  const publish = (): void => {
    if (pending.length === 0) return;
    const latest = read();
    pending = [];
    host.update(() => latest);
  };
  const update = (change: Change): void => {
    ahead = change(read());
    pending.push(change);
    if (signal.aborted) publish();
  };

  const publishInTurn = (): void => {
    const isRacing = read().tree.nodes.length > base.tree.nodes.length + 1;
    timer = setTimeout(publishInTurn, isRacing ? RACING_BATCH_MS : BATCH_MS);
    publish();
  };
  let timer = setTimeout(publishInTurn, BATCH_MS);
  // Whoever stops the run may be about to switch branches.
  signal.addEventListener('abort', publish);
  try {
    return await drive({ ...host, read, update });
  } finally {
    clearTimeout(timer);
    publish();
  }
}
