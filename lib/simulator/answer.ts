import { contentBlocks, textBlock, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, isList, isObject, textOrJson, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { SIMULATED } from '@/lib/protocol/simulated';
import { progressOf } from './improvise';
import { phrasesFor, type Phrases } from './phrases';
import type { Context } from './plan';
import { standingFailures } from './recovery';
import { resultText, type PastCall } from './situation';
import { listed, shorten } from './words';

const MOST_RESULTS = 12;
const MOST_FIELDS = 8;
const LONGEST_RESULT = 300;
const COURTESY = /^(?:thanks|thank you|great|perfect|ok|okay|謝謝|谢谢|ありがとう)/i;

/** The closing text of a turn. It states only what the results say. */
export function answer(context: Context): JsonObject[] {
  const { situation, offers } = context;
  const { prompt, calls } = situation;
  const phrases = phrasesFor(prompt);
  const failures = standingFailures(calls);
  const isMeans = ({ name, isServer, toolset }: PastCall): boolean =>
    isServer ? name.startsWith('tool_search') : name === 'wait' && !toolset;
  const shown = calls
    .filter((call) => call.result && (call.failed ? failures.includes(call) : !isMeans(call)))
    .slice(-MOST_RESULTS);
  const ruledOut = failures.length > 0 ? [] : progressOf(context).ruledOut;
  const omissions = new Set(
    ruledOut.flatMap(({ call, condition }) =>
      condition && !condition.isAlternative ? [phrases.ruledOut(call.name, condition.text)] : [],
    ),
  );
  if (shown.length === 0) {
    if (omissions.size > 0) return [textBlock([...omissions].join(' '))];
    const labels = offers.filter(({ isHidden }) => !isHidden).map(({ label }) => label);
    return [textBlock(COURTESY.test(prompt) ? phrases.welcome : withoutResults(labels, phrases))];
  }

  const blocks: JsonObject[] = [];
  let text = `${failures.length > 0 ? phrases.failed : phrases.found}\n`;
  for (const call of shown) {
    text += `\n- ${heading(call)}: `;
    const citations = citationsOf(call);
    if (citations.length === 0) text += finding(call, phrases);
    else {
      blocks.push(textBlock(text), { ...textBlock(finding(call, phrases)), citations });
      text = '';
    }
  }
  for (const omission of omissions) text += `\n\n${omission}`;
  return text ? [...blocks, textBlock(text)] : blocks;
}

function withoutResults(labels: readonly string[], { who, noTools, noMatch }: Phrases): string {
  return `${who} ${labels.length > 0 ? noMatch(labels.slice(0, MOST_FIELDS)) : noTools}`;
}

/** A web search is cited by its first result. */
export function citationsOf(call: PastCall | undefined): Json[] {
  const first = asObject(asList(call?.result?.content)[0]);
  if (first.type !== 'web_search_result') return [];
  const { url, title } = first;
  const encrypted_index = `${SIMULATED}_0`;
  return [{ type: 'web_search_result_location', url, title, cited_text: title, encrypted_index }];
}

function heading({ name, input }: PastCall): string {
  const subject = [input.path, ...Object.values(input)].find((value) => typeof value === 'string');
  return subject ? `\`${name}\` (${shorten(subject.replace(/\s+/g, ' '), 60)})` : `\`${name}\``;
}

function finding(call: PastCall, phrases: Phrases): string {
  if (call.running) return phrases.running;
  const text = resultText(call);
  if (call.failed) return phrases.error(inWords(text));
  if (citationsOf(call).length > 0) return text.split('\n')[0] ?? '';
  const attached = contentBlocks(call.result?.content).map(typeOf);
  const others = attached.filter((type) => type && type !== 'text').map((type) => `one \`${type}\` block`);
  return inWords(text) || listed(others) || phrases.empty;
}

function inWords(text: string): string {
  const value = tryParseJson(text);
  const words = typeof value === 'object' && value !== null ? describe(value, 0) : text;
  return shorten(words, LONGEST_RESULT).replace(/\s+/g, ' ');
}

function describe(value: Json | undefined, depth: number): string {
  if (!isList(value) && !isObject(value)) return textOrJson(value);
  const parts = Object.entries(value);
  if (parts.length === 0) return 'none';
  if (depth > 2) return '…';
  const described = parts.slice(0, MOST_FIELDS).map(([key, item]) => {
    const words = describe(item, depth + 1);
    if (isList(value)) return words;
    return `${key.replaceAll('_', ' ')} ${typeof item === 'object' && item ? `(${words})` : `**${words || '""'}**`}`;
  });
  if (parts.length > MOST_FIELDS) described.push(`and ${parts.length - MOST_FIELDS} more`);
  return described.join(isList(value) && value.some(isObject) ? '; ' : ', ');
}
