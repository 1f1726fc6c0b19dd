import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import type { Conversation } from '@/lib/conversation/conversation';
import { DEFAULT_PARAMS } from '@/lib/conversation/setup';
import type { JsonObject } from '@/lib/protocol/json';
import { definition } from './build';
import { MadeUpAgent, type MadeUpCall } from './made-up-agent';

const STARTED_AT = Date.UTC(2026, 0, 12, 9, 30);
const MINUTE = 60_000;

const PATH = { path: "The path from the repository's root." };
const tool = (name: string, does: string, parameters: JsonObject): JsonObject =>
  definition(
    name,
    `${does} It works on the shop's repository alone. Where it cannot do its work, it returns an error that says why.`,
    parameters,
  );

const READING_TOOLS = [
  tool('read_file', 'Returns the whole text of a file.', PATH),
  tool('search', 'Returns the lines that contain a text.', { text: 'What to look for.' }),
];
const TOOLS = [
  ...READING_TOOLS,
  tool('edit_file', 'Replaces a text in a file.', {
    ...PATH,
    old: 'The text now.',
    new: 'What replaces it.',
  }),
  tool('run_tests', 'Runs the tests under a folder.', PATH),
  tool('explore', 'Has a sub-agent answer a question.', { question: 'What to find out.' }),
  ...['create', 'close', 'label', 'assign'].flatMap((verb) =>
    ['ticket', 'review'].map((thing) =>
      tool(`${verb}_${thing}`, `Use this to ${verb} a ${thing}.`, { title: `The title of the ${thing}.` }),
    ),
  ),
];

const requestWith = (system: string, tools: JsonObject[]): JsonObject => ({
  ...DEFAULT_PARAMS,
  cache_control: { type: 'ephemeral' },
  system,
  tools,
});

const THINGS = ['order', 'cart', 'item', 'tax', 'refund', 'coupon', 'invoice', 'shipment', 'payment'];

function linesOf(count: number, line: (thing: string, index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(THINGS[index % THINGS.length] ?? '', index)).join(
    '\n',
  );
}

function read(path: string, lines: number): MadeUpCall {
  const content = linesOf(lines, (thing, index) =>
    path.endsWith('.sql')
      ? `CREATE TABLE ${thing}_${index} (id bigint PRIMARY KEY, cents integer NOT NULL, created_at timestamptz);`
      : `export const ${thing}Total${index} = (cents: number) => Math.round(cents * RATES.${thing});`,
  );
  return { name: 'read_file', input: { path }, run: () => ({ content, ms: 300 + lines }) };
}

function search(text: string, hits: number): MadeUpCall {
  const content = linesOf(
    hits,
    (thing, index) => `src/${thing}.ts:${12 + 7 * index}: ${text}(${thing}.cents)`,
  );
  return { name: 'search', input: { text }, run: () => ({ content, ms: 700 + 40 * hits }) };
}

function edit(path: string, old: string, replacement: string): MadeUpCall {
  const content = `Replaced one place in ${path}.`;
  return { name: 'edit_file', input: { path, old, new: replacement }, run: () => ({ content, ms: 400 }) };
}

function runTests(path: string, failure?: string): MadeUpCall {
  const result = failure ? { content: `1 failed: ${failure}`, fails: true } : { content: 'All passed.' };
  return { name: 'run_tests', input: { path }, run: () => ({ ...result, ms: failure ? 9200 : 6500 }) };
}

/** A coding agent's session with one of each thing that makes a run slow or dear. */
export default function longRun(title: string): Conversation {
  const builder = new TreeBuilder('Made-up example');
  builder.title = title;
  builder.notes.add(
    'No model wrote this. Its messages, times and usage are made up, to be looked at in Profile.',
  );
  const request = requestWith("You fix faults in a web shop's code. Run the tests before you finish.", TOOLS);
  const agent = new MadeUpAgent(builder, request, { name: 'main' }, STARTED_AT);

  const explore = (folder: string, files: number, finding: string): MadeUpCall => {
    const question = `Where does ${folder}/ round an amount of money?`;
    const run: MadeUpCall['run'] = (startedBy) => {
      const branch = { name: `explore ${folder}`, parent: agent.branch, startedBy };
      const explorer = new MadeUpAgent(
        builder,
        requestWith('Answer briefly.', READING_TOOLS),
        branch,
        agent.now,
      );
      explorer.prompt(question);
      explorer.turn('', search('round', 3 * files));
      for (const [index, thing] of THINGS.slice(0, files).entries())
        explorer.turn('', read(`${folder}/${thing}.ts`, 60 + 25 * index));
      explorer.turn(finding);
      return { content: finding, ms: explorer.now - agent.now };
    };
    return { name: 'explore', input: { question }, run };
  };

  agent.prompt('Some checkout totals are a cent too high. Find out why, and fix it.');
  agent.turn('I will start with the places that round.', search('Math.round', 14));
  agent.turn('', read('src/cart.ts', 180), read('src/tax.ts', 90), read('src/checkout.ts', 140));
  agent.turn('The column types may matter too.', read('db/schema.sql', 1300));
  agent.turn('', search('toFixed', 5));
  agent.turn(
    'Three more folders handle money. I will have them explored at once.',
    explore('api', 7, 'The API rounds each line, then adds the lines up.'),
    explore('billing', 4, 'Billing adds the lines up, then rounds once.'),
    explore('reports', 5, 'Reports never round. They show what is stored.'),
  );
  for (const [index, thing] of THINGS.slice(2, 8).entries())
    agent.turn('', read(`src/models/${thing}.ts`, 150 - 20 * index));
  agent.turn('The checkout rounds each line, and billing rounds the sum. Which of them is right?');

  agent.prompt('Billing is right: round once, at the end.', 9 * MINUTE);
  agent.turn('', edit('src/cart.ts', 'sum(lines.map(round))', 'round(sum(lines))'));
  for (let lap = 0; lap < 3; lap++) {
    agent.turn('', runTests('test/checkout', 'three items with a coupon: expected 2997, got 2998.'));
    agent.turn('The rounding mode must be wrong.', edit('src/tax.ts', 'ROUND_HALF_UP', 'ROUND_HALF_EVEN'));
  }
  agent.meetOverload(4000);
  agent.turn('That edit changes nothing. The failing case has a coupon.', read('src/coupon.ts', 70));
  agent.turn('', search('discount', 8), read('test/checkout/coupon.test.ts', 110));

  agent.compact(
    'Summary so far: totals must be rounded once, at the end. src/cart.ts now does that. One test still fails, because src/coupon.ts rounds the discount of each line.',
  );
  agent.turn('', read('src/coupon.ts', 70));
  agent.turn('', edit('src/coupon.ts', 'round(line.cents * rate)', 'line.cents * rate'));
  agent.turn('', runTests('test/checkout'), runTests('test/billing'));
  agent.turn(
    'Fixed. The cart and the coupons each rounded every line. The total is now rounded once, and the tests pass.',
  );
  return applyUpdate(undefined, builder.takeUpdate());
}
