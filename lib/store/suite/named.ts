import { SUITES_PATH } from '@/lib/local-api/suites';
import { fetchLocal, useLocalServer } from '../local-server';

/** The paths of the suites that the command line named. None where the server cannot be asked. */
export async function namedSuites(): Promise<readonly string[]> {
  if (useLocalServer.getState().status !== 'connected') return [];
  const response = await fetchLocal(SUITES_PATH).catch(() => undefined);
  return response?.ok ? ((await response.json()) as string[]) : [];
}
