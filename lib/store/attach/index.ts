import { create } from 'zustand';
import { ATTACH_PATH } from '@/lib/local-api/attach';
import type { Arrival, AttachNews, AttachSettings, Release } from '@/lib/local-api/attach';
import { askLocal } from '../ask-local';
import { fetchLocal } from '../local-server';
import { notify, notifyError } from '../notices';

interface AttachState {
  /** Absent until the local server has been asked. */
  readonly settings?: AttachSettings;
  /** `elsewhere` once another tab has taken over, `lost` once the server has stopped. */
  readonly connection: 'none' | 'listening' | 'elsewhere' | 'lost';
  readonly held: readonly Arrival[];
  readonly underWay: number;
}

export const useAttach = create<AttachState>(() => ({ connection: 'none', held: [], underWay: 0 }));

const call = <Body>(method: string, path: string, body: unknown): Promise<Body> =>
  askLocal(method, ATTACH_PATH + path, body);

/** Learns the server's settings, changing them first if asked to, and listens if attach is on. */
export function configureAttach(change: Partial<AttachSettings> = {}): void {
  call<AttachSettings>('PATCH', '/settings', change).then((settings) => {
    useAttach.setState({ settings });
    if (settings.mode !== 'off' && useAttach.getState().connection !== 'listening') void listen();
  }, notifyError);
}

export async function release({ id }: Arrival, how: Release = {}): Promise<void> {
  await call('POST', `/held/${id}`, how);
}

async function listen(): Promise<void> {
  const leaving = new AbortController();
  useAttach.setState({ connection: 'listening' });
  try {
    const response = await fetchLocal(`${ATTACH_PATH}/changes`, { signal: leaving.signal });
    const changes = response.body?.getReader();
    while (changes && !(await changes.read()).done) await receive();
    useAttach.setState({ connection: 'elsewhere', held: [] });
  } catch {
    useAttach.setState({ connection: 'lost', held: [] });
    leaving.abort();
  }
}

/** Takes what the server has, a batch at a time. Each call tells it what the last one brought. */
async function receive(saved: readonly number[] = []): Promise<void> {
  const { settings, held, underWay, captures, dropped } = await call<AttachNews>('POST', '/news', saved);
  useAttach.setState({ settings, held, underWay });
  if (dropped > 0) {
    notify(`The server's buffer overflowed before a page could save it. Oldest requests lost: ${dropped}.`, {
      lasting: true,
    });
  }
  if (captures.length + held.length === 0) return;
  const { keepCaptures } = await import('./captures');
  await keepCaptures(captures, held);
  if (captures.length > 0) await receive(captures.map(({ id }) => id));
}
