import { parseArgs } from 'node:util';
import { apiSourceFromEnvironment } from '@/lib/cli/api-settings';
import { print, tell } from '@/lib/cli/output';
import { givePricesFromEnvironment } from '@/lib/cli/prices';
import { RULES } from '@/lib/contract/rules';
import { RUNNABLE_EXAMPLES } from '@/lib/lessons/examples';
import { messageOf } from '@/lib/protocol/failure';
import { pricesOf } from '@/lib/protocol/prices';
import { CHEAPEST_MODEL, Trial, type Conclusion } from './trial';

async function main(): Promise<number> {
  const { values, positionals: only } = parseArgs({
    options: {
      limit: { type: 'string', default: '0.25' },
      model: { type: 'string', default: CHEAPEST_MODEL },
    },
    allowPositionals: true,
  });
  if (process.env.CI) throw new Error('This spends money, so it does not run in CI.');
  const limit = Number(values.limit);
  if (!(limit > 0)) throw new Error('--limit takes a number of dollars above zero.');
  givePricesFromEnvironment();
  if (!pricesOf(values.model))
    throw new Error(`The price of ${values.model} is not known. Give it in LOOPSTEP_PRICES.`);
  const unknown = only.find((name) => ![...RUNNABLE_EXAMPLES, ...RULES].some(({ id }) => id === name));
  if (unknown) throw new Error(`No example or rule is called ${unknown}.`);

  const source = apiSourceFromEnvironment();
  const trial = new Trial(source, limit, values.model);
  const attempts = [
    ...RUNNABLE_EXAMPLES.map((example) => ({
      what: 'example',
      id: example.id,
      run: () => trial.tryExample(example),
    })),
    ...RULES.map((rule) => ({ what: 'rule', id: rule.id, run: () => trial.tryRule(rule) })),
  ].filter(({ id }) => only.length === 0 || only.includes(id));
  tell(
    `Trying ${attempts.length} examples and rules on ${source.baseUrl}. Expect a few cents; the limit is $${limit}.`,
  );

  const counts: Record<Conclusion['kind'], number> = { agrees: 0, disagrees: 0, settles: 0, untried: 0 };
  for (const { what, id, run } of attempts) {
    const { kind, detail } = await run();
    counts[kind]++;
    print(`${kind === 'disagrees' ? 'DISAGREES' : kind.padEnd(9)} ${what} ${id}: ${detail}`);
  }
  const tally = Object.entries(counts).map(([kind, count]) => `${kind} ${count}`);
  print(`${tally.join(', ')}. Spent $${trial.spent.toFixed(4)}.`);
  if (counts.disagrees > 0) return 1;
  return counts.untried > 0 ? 2 : 0;
}

process.exitCode = await main().catch((error: unknown) => {
  tell(messageOf(error));
  return 2;
});
