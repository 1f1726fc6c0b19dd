import { create } from 'zustand';
import { ATTACH_PATH } from '@/lib/local-api/attach';
import type { Arrival, AttachNews, AttachSettings, Release, UnderWay } from '@/lib/local-api/attach';
import { askLocal } from '../ask-local';
import { fetchLocal } from '../local-server';
import { notifyError } from '../notices';

interface AttachState {
  /** Absent until the local server has been asked. */
  readonly settings?: AttachSettings;
  /** `elsewhere` once another tab has taken over, `lost` once the server has stopped. */
  readonly connection: 'none' | 'listening' | 'elsewhere' | 'lost';
  readonly held: readonly Arrival[];
  readonly underWay: readonly UnderWay[];
  /** How many requests the server has had to let go. */
  readonly lost: number;
  /** The last captures could not be saved, so the server still holds them and all that came after. */
  readonly isBlocked?: boolean;
}

export const useAttach = create<AttachState>(() => ({ connection: 'none', held: [], underWay: [], lost: 0 }));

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

/** Held from asking for a batch until it is acknowledged. A plain-HTTP host has no locks. */
const RECEIVING = 'loopstep:receiving';
/** A tab that has frozen with a batch must not keep this one from receiving. */
const HANDOVER_MS = 10_000;

/** Whether captures have come since this tab last began to listen. */
let hasReceived = false;

async function listen(): Promise<void> {
  hasReceived = false;
  const leaving = new AbortController();
  useAttach.setState({ connection: 'listening' });
  try {
    const response = await fetchLocal(`${ATTACH_PATH}/changes`, { signal: leaving.signal });
    const changes = response.body?.getReader();
    // The tab that received until now may still be saving a batch, which the server would send here too.
    const signal = AbortSignal.timeout(HANDOVER_MS);
    await navigator.locks?.request(RECEIVING, { signal }, () => {}).catch(() => undefined);
    // It reads on while captures are being saved, so that it stops as soon as another tab takes over.
    while (changes && !(await changes.read()).done) void receive();
    useAttach.setState({ connection: 'elsewhere', held: [], underWay: [] });
  } catch {
    useAttach.setState({ connection: 'lost', held: [], underWay: [] });
    leaving.abort();
  }
}

let hasNews = false;
let isReceiving = false;

/** Takes what the server has. News that comes meanwhile is taken next. */
export async function receive(): Promise<void> {
  hasNews = true;
  if (isReceiving) return;
  isReceiving = true;
  await (navigator.locks?.request(RECEIVING, { mode: 'shared' }, receiveBatches) ?? receiveBatches()).catch(
    notifyError,
  );
  isReceiving = false;
}

/** Each call acknowledges the batch before it, and only if that was saved. */
async function receiveBatches(): Promise<void> {
  let saved: number[] = [];
  while (hasNews || saved.length > 0) {
    hasNews = false;
    // Where the server has gone, `listen` says so.
    const news: AttachNews | undefined = await call<AttachNews>('POST', '/news', saved).catch(
      () => undefined,
    );
    if (!news || useAttach.getState().connection !== 'listening') return;
    const { batch, ...state } = news;
    useAttach.setState(state);
    const isEmpty = batch.captures.length + news.held.length === 0;
    const isSaved = isEmpty || (await (await import('./captures')).keepCaptures(news, !hasReceived));
    hasReceived ||= batch.captures.length > 0;
    useAttach.setState({ isBlocked: !isSaved });
    saved = isSaved ? batch.captures.map(({ id }) => id) : [];
  }
}
