import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openInputs } from '@/lib/cli/inputs';
import type { Conversation } from '@/lib/conversation/conversation';
import { historyTo } from '@/lib/conversation/history';
import { toRequestLine } from '@/lib/formats/body';
import { readConversations } from '@/lib/formats/read';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, parseJson, sameJson, type Json } from '@/lib/protocol/json';
import type { Check } from '../check';
import { SHARED } from '../recordings';

// The ids in a file are counted from its raw text, with none of the importers' code.
const CALL_ID =
  /\b(?:(?:srv|mcp)?toolu|tooluse|call)_(?!id\b|llm\b|args\b|response\b|output\b|arguments\b)\w+/g;
const RESULT_ID =
  /(?:\btool_use_id|tool_call_id|toolResult\W+toolUseId|call_output\W+call_id|call_response\W+id)\W+(?:value\W+stringValue\W+)?(\w+)|call_id\W+(\w+)\W+output/g;

/** Files whose results cannot be counted by id, with how many they hold. */
const RESULTS_WITHOUT_IDS: Readonly<Record<string, number>> = {
  'langfuse/claude-agent-2025-12-22.trace.json': 2,
};

function rawText(bytes: Buffer): string {
  const unpack = (_: string, base64: string): string => {
    const body = Buffer.from(base64, 'base64');
    return String(base64.includes('H4sI') ? gunzipSync(body) : body);
  };
  return bytes
    .toString()
    .replace(/!!binary \|\n((?: +[\w+/=]+\n)+)/g, unpack)
    .replaceAll('\\', '');
}

function pairedIn(conversations: readonly Conversation[]): {
  calls: Set<string>;
  results: Set<string>;
  orphans: number;
} {
  const entries = conversations.flatMap(({ tree, branches }) =>
    branches.flatMap(({ head }) => historyTo(tree, head).pairing.entries),
  );
  const results = entries.flatMap((entry) => entry.results);
  return {
    calls: new Set(entries.flatMap((entry) => entry.calls).map(({ id }) => id)),
    results: new Set(results.filter(({ call }) => call).map(({ id }) => id)),
    orphans: results.filter(({ call }) => !call).length,
  };
}

async function checkSample(name: string): Promise<{ calls: number; results: number; faults: string[] }> {
  const inputs = await openInputs(join(SHARED, 'recordings/files', name));
  const text = inputs.map((input) => rawText(readFileSync(input.name))).join('\n');
  const { conversations } = await readConversations(inputs);
  const { calls, results, orphans } = pairedIn(conversations);
  const sourceCalls = new Set(text.match(CALL_ID));
  const sourceResults = new Set([...text.matchAll(RESULT_ID)].map((match) => match[1] ?? match[2] ?? ''));
  const differences = (kind: string, ours: Set<string>, theirs: Set<string>): string[] =>
    [...new Set([...ours, ...theirs])]
      .filter((id) => ours.has(id) !== theirs.has(id))
      .map((id) => `${kind} ${id} is ${ours.has(id) ? 'not in the source' : 'missing'}`);
  const stated = RESULTS_WITHOUT_IDS[name];
  const untied = conversations
    .flatMap(({ branches }) => branches)
    .filter((branch) => branch.name.startsWith('sub-agent'));
  const faults = [
    ...differences('call', calls, sourceCalls),
    ...(stated === undefined
      ? differences('result', results, sourceResults)
      : stated === results.size
        ? []
        : ['results are missing']),
    ...(orphans > 0 ? [`${orphans} results have no call`] : []),
    ...untied.map((branch) => `${branch.name} has no call`),
  ];
  return { calls: calls.size, results: results.size, faults: faults.map((fault) => `${name}: ${fault}`) };
}

/** Each pasted form gives the request of `clean.json`, or its messages, or says what is missing from it. */
async function checkPasted(name: string, clean: Json): Promise<string[]> {
  const expected = name.startsWith('bare-') ? { messages: asObject(clean).messages } : clean;
  try {
    const { conversations } = await readConversations(await openInputs(join(SHARED, 'cases/pasted', name)));
    const same = sameJson(conversations.map(toRequestLine).map(parseJson), [expected]);
    return same ? [] : [`${name}: differs from clean.json`];
  } catch (error) {
    return name.includes('lossy') && messageOf(error).includes('JSON.stringify')
      ? []
      : [`${name}: ${messageOf(error)}`];
  }
}

const check: Check = async () => {
  const lines: string[] = [];
  const faults: string[] = [];
  const root = join(SHARED, 'recordings/files');
  for (const kind of readdirSync(root)) {
    const samples = await Promise.all(
      readdirSync(join(root, kind)).map((name) => checkSample(`${kind}/${name}`)),
    );
    const sum = (key: 'calls' | 'results'): number =>
      samples.reduce((total, sample) => total + sample[key], 0);
    lines.push(`${kind}: ${samples.length} opened, with ${sum('calls')} calls and ${sum('results')} results`);
    faults.push(...samples.flatMap((sample) => sample.faults));
  }
  const pasted = readdirSync(join(SHARED, 'cases/pasted'));
  const clean = parseJson(readFileSync(join(SHARED, 'cases/pasted/clean.json'), 'utf8'));
  for (const name of pasted) faults.push(...(await checkPasted(name, clean)));
  lines.push(
    `${pasted.length} pasted forms: the one that Node shortened is explained, and the others match clean.json`,
  );
  return { lines, faults };
};

export default check;
