import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, type JsonObject } from '@/lib/protocol/json';

/** Other people's recordings, which are not part of this repository. */
export const SHARED = process.env.LOOPSTEP_SHARED ?? join(import.meta.dirname, '../../../shared');

export const hasRecordings = (): boolean => existsSync(join(SHARED, 'recordings'));

export interface Recording {
  readonly source: string;
  readonly conversation: string;
  readonly betas: readonly string[];
  readonly request: JsonObject | null;
  readonly status: number;
  readonly response: JsonObject | null;
  readonly sse: string | null;
  /** Why this may not be what crossed the wire. */
  readonly doubtful?: string;
}

export function readRecordings(): Recording[] {
  const folder = join(SHARED, 'recordings/exchanges');
  return readdirSync(folder)
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'))
    .filter(Boolean)
    .map((line) => parseJson(line) as unknown as Recording);
}
