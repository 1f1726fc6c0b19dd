import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLoopstep } from '@/e2e/support/server';
import { TOOL_SERVERS_PATH } from '@/lib/local-api/remote-tools';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { median, type Figure } from '../suite';

const SAVES = 7;
const BETWEEN_SAVES_MS = 2000;

const moduleAt = (version: number): string => `
import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import { tool } from 'ai';
import * as z from 'zod';
const shared = { description: 'Version ${version}', inputSchema: z.object({ id: z.string() }) };
export const find = betaZodTool({ ...shared, name: 'find', run: ({ id }) => id });
export const refund = tool({ ...shared, execute: ({ id }) => id });`;

/** From saving a module that uses both SDKs until the server announces its new version. */
export default async function* ownTools(): AsyncIterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  const path = join(folder, 'tools.mts');
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  writeFileSync(path, moduleAt(0));
  const { origin, token, output, stop } = await startLoopstep(['--tools', path]);
  try {
    const times: number[] = [];
    await sleep(BETWEEN_SAVES_MS);
    for (let revision = 0; revision < SAVES; revision++) {
      await sleep(BETWEEN_SAVES_MS);
      const began = performance.now();
      writeFileSync(path, moduleAt(revision + 1));
      await fetch(`${origin}${TOOL_SERVERS_PATH}?after=${revision}`, { headers: { [TOKEN_HEADER]: token } });
      times.push(performance.now() - began);
    }
    if (output().includes('Cannot load')) throw new Error(output());
    yield { name: 'a save is loaded', value: median(times), unit: 'ms', target: 1000 };
  } finally {
    await stop();
    rmSync(folder, { recursive: true });
  }
}
