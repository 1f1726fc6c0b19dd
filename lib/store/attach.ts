import { create } from 'zustand';
import { ATTACH_PATH } from '@/lib/model/attach';
import type { Arrival, AttachNews, AttachSettings, Release } from '@/lib/model/attach';
import { failureFrom } from '@/lib/protocol/failure';
import { stringifyJson, tryParseJson } from '@/lib/protocol/json';
import { fetchLocal } from './local-server';
import { notify } from './notices';

interface AttachState {
  /** Absent until the local server has been asked. */
  readonly settings?: AttachSettings;
  /** `elsewhere` once another tab has taken over, `lost` once the server has stopped. */
  readonly connection: 'none' | 'listening' | 'elsewhere' | 'lost';
  readonly held: readonly Arrival[];
}

export const useAttach = create<AttachState>(() => ({ connection: 'none', held: [] }));

async function call(method: string, path: string, body: unknown): Promise<Response> {
  const response = await fetchLocal(ATTACH_PATH + path, { method, body: stringifyJson(body) });
  if (response.ok) return response;
  throw new Error(failureFrom(tryParseJson(await response.text()), response.status).message);
}

/** Learns the server's settings, changing them first if asked to, and listens if attach is on. */
export async function configureAttach(change: Partial<AttachSettings> = {}): Promise<void> {
  const settings = (await (await call('PATCH', '/settings', change)).json()) as AttachSettings;
  useAttach.setState({ settings });
  if (settings.mode !== 'off' && useAttach.getState().connection !== 'listening') void listen();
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
  const { settings, held, captures, dropped } = (await (
    await call('POST', '/news', saved)
  ).json()) as AttachNews;
  useAttach.setState({ settings, held });
  if (dropped > 0) {
    notify(`The server's buffer overflowed before a page could save it. Oldest requests lost: ${dropped}.`, {
      lasting: true,
    });
  }
  if (captures.length + held.length === 0) return;
  const { keepCaptures } = await import('./attach-captures');
  await keepCaptures(captures, held);
  if (captures.length > 0) await receive(captures.map(({ id }) => id));
}
