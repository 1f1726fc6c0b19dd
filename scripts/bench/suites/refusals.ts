import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BOMBS, writeBomb } from '../bombs';
import { measureCommand } from '../command';
import type { Figure } from '../suite';

/** What `check` spends on files that unpack to far more than they seem. Each must be read or refused. */
export default async function* refusals(): AsyncIterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  try {
    for (const bomb of BOMBS) {
      const { status, stderr, cpu, peakMB } = await measureCommand(['check', await writeBomb(folder, bomb)]);
      if (status === null) throw new Error(`Crashed on ${bomb.name}: ${stderr}`);
      const name = `${bomb.megabytes} MB of ${bomb.name}, ${status === 2 ? 'refused' : 'read'}`;
      yield { name: `${name}: CPU`, value: cpu, unit: 's', target: 6 };
      yield { name: `${name}: peak memory`, value: peakMB, unit: 'MB', target: 2000 };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
