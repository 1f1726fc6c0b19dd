import { failureFrom } from '@/lib/protocol/failure';
import { parseJson, stringifyJson, tryParseJson } from '@/lib/protocol/json';
import { fetchLocal, findLocalServer, HOW_TO_CONNECT, useLocalServer } from './local-server';

/** The server answered, and said no. */
export class LocalRefusal extends Error {}

/** Throws with the server's own message, or with how to get a server. */
export async function askLocal<Body>(
  method: string,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Body> {
  const absent = new Error(`This needs Loopstep's local server. ${HOW_TO_CONNECT}`);
  const isConnected =
    useLocalServer.getState().status === 'connected' || (await findLocalServer()).status === 'connected';
  if (!isConnected) throw absent;
  const response = await fetchLocal(path, {
    method,
    body: body === undefined ? body : stringifyJson(body),
    signal,
  }).catch(() => {
    throw absent;
  });
  const text = await response.text();
  if (!response.ok) throw new LocalRefusal(failureFrom(tryParseJson(text)).message);
  return parseJson(text) as Body;
}
