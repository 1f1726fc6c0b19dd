import { create } from 'zustand';
import { INFO_PATH, TOKEN_HEADER, type ServerInfo } from '@/lib/local-api/server';
import { takeFromFragment } from './location';

const TOKEN_KEY = 'loopstep:token';

export type LocalServer =
  | { readonly status: 'connected'; readonly info: ServerInfo }
  /** Loopstep's server is there, but this tab lacks its launch token. */
  | { readonly status: 'locked' }
  | { readonly status: 'absent' }
  | { readonly status: 'unknown' };

export const useLocalServer = create<LocalServer>(() => ({ status: 'unknown' }));

export const HOW_TO_CONNECT =
  'Start `loopstep` and open the URL that it prints, which carries its launch token.';

/** The server has stopped or restarted, so whatever is asked of it next will fail too. */
export class ServerLost extends Error {}

/** `fetch` for the local server's `/api/*`. */
export function fetchLocal(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const headers = new Headers(init?.headers);
  headers.set(TOKEN_HEADER, sessionStorage.getItem(TOKEN_KEY) ?? '');
  return fetch(input, { ...init, headers });
}

/** On arrival. A page without a token asks nothing of its host until a feature needs the server. */
export async function connectLocalServer(): Promise<void> {
  const token = takeFromFragment('token');
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  const isNews =
    token || (sessionStorage.getItem(TOKEN_KEY) && useLocalServer.getState().status === 'unknown');
  if (isNews) await findLocalServer();
}

export async function findLocalServer(): Promise<LocalServer> {
  const server = await askForInfo();
  useLocalServer.setState(server, true);
  return server;
}

async function askForInfo(): Promise<LocalServer> {
  try {
    const response = await fetchLocal(INFO_PATH);
    if (response.status === 404) return { status: 'absent' };
    // A static host answers with a page, which fails to parse.
    const info = (await response.json()) as ServerInfo;
    return response.ok ? { status: 'connected', info } : { status: 'locked' };
  } catch {
    // A server that has stopped is still where requests belong: they must not turn to another address.
    const known = useLocalServer.getState();
    if (known.status === 'connected') return known;
    return { status: sessionStorage.getItem(TOKEN_KEY) ? 'locked' : 'absent' };
  }
}
