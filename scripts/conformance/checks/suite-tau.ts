// tau-bench's passes and fails, played through a suite, must give its published figures.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asList, asObject } from '@/lib/protocol/json';
import { FROM_SOURCE, trySuite } from '../../suite-trial';
import type { Report } from '../check';
import { SHARED } from '../recordings';

const PUBLISHED_PASS_K = '0.420 0.273 0.220 0.200';
/** In points, with tasks as the sample. Taking the trials as independent would give 6.9. */
const MARGIN_BY_TASK = 10.2;
const TOLERANCE = 0.3;

export default async function tau(): Promise<Report> {
  const path = join(SHARED, 'recordings/benchmarks/tau-airline-passes.json');
  const tasks = JSON.parse(readFileSync(path, 'utf8')) as number[][];
  const { output } = await trySuite({
    command: FROM_SOURCE,
    suite: JSON.stringify({
      tools: [{ name: 'solve', input_schema: { type: 'object' } }],
      runs: tasks[0]?.length,
      cases: tasks.map((_, task) => ({ prompt: String(task), expect: { first: 'solve' } })),
    }),
    callsFor({ messages }) {
      const passes = tasks[Number(asObject(asList(messages)[0]).content)]?.shift();
      return passes ? [{ name: 'solve', input: {} }] : [];
    },
  });
  const { pass_k = [], interval: [low, high] = [NaN, NaN] } = output.variants[0] ?? {};
  const passK = pass_k.map((chance) => chance.toFixed(3)).join(' ');
  const margin = ((high - low) / 2) * 100;
  return {
    lines: [`pass^1 to pass^4: ${passK}`, `margin: ${margin.toFixed(2)} points`],
    faults: [
      ...(passK === PUBLISHED_PASS_K ? [] : [`the published figures are ${PUBLISHED_PASS_K}`]),
      ...(Math.abs(margin - MARGIN_BY_TASK) <= TOLERANCE ? [] : [`the margin by task is ${MARGIN_BY_TASK}`]),
    ],
  };
}
