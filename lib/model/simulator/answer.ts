import { contentBlocks, textBlock, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, isList, isObject, textOrJson, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { SIMULATED } from '@/lib/protocol/simulated';
import type { Context } from './plan';
import { standingFailures } from './recovery';
import { resultText, type PastCall } from './situation';
import { listed, shorten } from './words';

const MOST_RESULTS = 12;
const MOST_FIELDS = 8;
const LONGEST_RESULT = 300;
const COURTESY = /^(?:thanks|thank you|great|perfect|ok|okay|謝謝|谢谢|ありがとう)/i;

const ENGLISH = {
  found: "Here's what came back:",
  failed: "I couldn't finish this. Here's what came back:",
  error: 'failed with',
  running: 'still running',
  empty: 'an empty result',
  welcome: "You're welcome.",
};

const CHINESE: typeof ENGLISH = {
  found: '以下是工具傳回的結果：',
  failed: '這件事沒能完成。以下是工具傳回的結果：',
  error: '發生錯誤',
  running: '仍在執行',
  empty: '空的結果',
  welcome: '不客氣。',
};

/** The closing text of a turn. It states only what the results say. */
export function answer({ situation: { prompt, calls }, offers }: Context): JsonObject[] {
  const phrases = /\p{sc=Han}/u.test(prompt) && !/\p{sc=Hiragana}/u.test(prompt) ? CHINESE : ENGLISH;
  const failures = standingFailures(calls);
  const isMeans = ({ name, isServer, toolset }: PastCall): boolean =>
    isServer ? name.startsWith('tool_search') : name === 'wait' && !toolset;
  const shown = calls
    .filter((call) => call.result && (call.failed ? failures.includes(call) : !isMeans(call)))
    .slice(-MOST_RESULTS);
  if (shown.length === 0) {
    const labels = offers.filter(({ isHidden }) => !isHidden).map(({ label }) => `\`${label}\``);
    return [textBlock(COURTESY.test(prompt) ? phrases.welcome : withoutResults(labels))];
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
  return text ? [...blocks, textBlock(text)] : blocks;
}

function withoutResults(labels: readonly string[]): string {
  const who = "I'm Loopstep's simulator, not Claude, so I know only what tools tell me.";
  if (labels.length === 0) return `${who} This request gives me none to call.`;
  const some = listed(labels.slice(0, MOST_FIELDS));
  return `${who} Nothing in your message points to a tool. I have ${some}: name one, or use words from its description.`;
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
  const subject = Object.values(input).find((value) => typeof value === 'string');
  return subject ? `\`${name}\` (${shorten(subject.replace(/\s+/g, ' '), 60)})` : `\`${name}\``;
}

function finding(call: PastCall, phrases: typeof ENGLISH): string {
  if (call.running) return phrases.running;
  const text = resultText(call);
  if (call.failed) return `${phrases.error} “${inWords(text)}”`;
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
