import { dump } from 'js-yaml';
import { asList, asObject, asString } from '@/lib/protocol/json';
import { DEFAULT_MODEL } from '@/lib/protocol/models';
import { formatCount } from '@/lib/util/count';
import { BUILT, trySuite } from '../../suite-trial';
import { median, type Figure } from '../suite';

/** promptfoo 0.126.0, for 1,000 single-turn cases against a loopback stub. It is not run here. */
const PROMPTFOO = { cpuSeconds: 16.7, megabytes: 490 };
const TARGET = { cpuSeconds: PROMPTFOO.cpuSeconds / 10, megabytes: PROMPTFOO.megabytes / 3 };

const FIND_ORDER = {
  name: 'find_order',
  description: 'Look up one order by its number.',
  input_schema: { type: 'object', properties: { order_id: { type: 'string' } }, required: ['order_id'] },
};

async function measure(size: number, isMocked = false): Promise<typeof TARGET> {
  const cases = Array.from({ length: size }, (_, index) => ({
    prompt: `Where is order A-${index}`,
    expect: { calls: [{ tool: FIND_ORDER.name, input: { order_id: `A-${index}` } }] },
  }));
  const mocks = isMocked ? { [FIND_ORDER.name]: { result: { status: 'delayed' } } } : {};
  const { output, usage } = await trySuite({
    command: BUILT,
    suite: dump({ request: { model: DEFAULT_MODEL, max_tokens: 1024 }, tools: [FIND_ORDER], mocks, cases }),
    callsFor({ messages }) {
      const [prompt, ...later] = asList(messages);
      const order_id = asString(asObject(prompt).content).split(' ').at(-1);
      return later.length > 0 ? [] : [{ name: FIND_ORDER.name, input: { order_id } }];
    },
  });
  const passed = output.cases.filter(({ runs }) => runs[0]?.status === 'passed').length;
  if (passed !== size) throw new Error(`Only ${passed} of ${size} cases passed.`);
  return {
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: (usage.maxRSS * 1024) / 1e6,
  };
}

function* figures(
  name: string,
  runs: readonly (typeof TARGET)[],
  target: Partial<typeof TARGET>,
): Iterable<Figure> {
  const cpuSeconds = median(runs.map((run) => run.cpuSeconds));
  const megabytes = median(runs.map((run) => run.megabytes));
  yield { name: `${name}: CPU time`, value: cpuSeconds, unit: 's', target: target.cpuSeconds };
  yield { name: `${name}: peak memory`, value: megabytes, unit: 'MB', target: target.megabytes };
}

export default async function* test(): AsyncIterable<Figure> {
  const label = (size: number): string => `${formatCount(size)} single-turn cases`;
  yield* figures(label(1000), [await measure(1000), await measure(1000), await measure(1000)], TARGET);
  yield* figures(label(10_000), [await measure(10_000)], { megabytes: TARGET.megabytes });
  yield* figures('1,000 mocked loops of two requests', [await measure(1000, true)], {});
}
