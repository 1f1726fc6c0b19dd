// The Berkeley Function Calling Leaderboard as one suite, with Claude's recorded calls served from a stub.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, parseJson, stringifyJson } from '@/lib/protocol/json';
import { DEFAULT_MODEL } from '@/lib/protocol/models';
import { FROM_SOURCE, trySuite, type StubCall } from '../../suite-trial';
import type { Report } from '../check';
import { SHARED } from '../recordings';

interface Line {
  readonly id: string;
  readonly prompt: string;
  readonly tools: readonly { name: string }[];
  readonly expected?: readonly { tool: string }[];
  readonly calls: readonly StubCall[];
  readonly official: boolean;
}

/** In five others Python tells 1 from 1.0, and one answer key misnames its tool. */
const LEAST_AGREEING = 1234;

/** Two answer keys name a tool that their case lacks, which a suite refuses. A bare definition lets them be judged. */
function undefinedToolsOf({ tools, expected }: Line): object[] {
  const missing = new Set(expected?.map(({ tool }) => tool));
  for (const { name } of tools) missing.delete(name);
  return Array.from(missing, (name) => ({ name, input_schema: { type: 'object' } }));
}

export default async function leaderboard(): Promise<Report> {
  const lines = readFileSync(join(SHARED, 'recordings/benchmarks/bfcl.jsonl'), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => parseJson(line) as unknown as Line);
  const byId = new Map<unknown, Line>(lines.map((line) => [line.id, line]));
  const cases = lines.map((line) => ({
    name: line.id,
    prompt: line.prompt,
    tools: [...line.tools, ...undefinedToolsOf(line)],
    request: { metadata: { user_id: line.id } },
    expect: { calls: line.expected ?? [], only: true },
  }));
  const { output } = await trySuite({
    command: FROM_SOURCE,
    suite: stringifyJson({ request: { model: DEFAULT_MODEL, max_tokens: 1024 }, cases }),
    callsFor: ({ metadata }) => byId.get(asObject(metadata).user_id)?.calls ?? [],
  });

  const statuses = new Map(output.cases.map(({ name, runs }) => [name, runs[0]?.status]));
  const differing = lines.filter(({ id, official }) => statuses.get(id) !== (official ? 'passed' : 'failed'));
  const agreeing = lines.length - differing.length;
  return {
    lines: [
      `${agreeing} of ${lines.length} cases get the official verdict`,
      ...differing.map(
        ({ id, official }) => `${id}: ${statuses.get(id)}; officially ${official ? 'right' : 'wrong'}`,
      ),
    ],
    faults: agreeing < LEAST_AGREEING ? [`fewer than ${LEAST_AGREEING} agree`] : [],
  };
}
