import type { PlannedCall } from '@/lib/conversation/simulation';
import { typeOf } from '@/lib/protocol/blocks';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import type { ToolFamily } from '@/lib/protocol/tools';
import { withoutValues, withScheme, type MentionKind } from './mentions';
import { mcpToolName, type Offer } from './offers';
import { isStopWord, wordsIn } from './words';

/** The part of the prompt that a tool was chosen for. */
export interface Ask {
  readonly text: string;
  /** The text of each mention of a kind, those in this part first. */
  all(kind: MentionKind): string[];
  /** Gives the value back, and has the response say that it is a guess. */
  guess(parameter: string, value: string): string;
}

interface BuiltIn {
  /** Stands in for the name and description, which these tools do not have. */
  readonly about: string;
  /** A mention that speaks for the tool as much as those words do. */
  readonly takes?: MentionKind;
  /** The calls that it takes to do what is asked, in order. */
  calls(ask: Ask, offer: Offer): PlannedCall[];
}

const single =
  (inputFor: (ask: Ask, offer: Offer) => JsonObject): BuiltIn['calls'] =>
  (ask, offer) => [{ name: offer.label, input: inputFor(ask, offer) }];

function members(offer: Offer, inputs: Record<string, JsonObject>): PlannedCall[] {
  return Object.entries(inputs)
    .filter(([name]) => asObject(asObject(offer.definition.configs)[name]).enabled !== false)
    .map(([name, input]) => ({ name, input, toolset: offer.label }));
}

/** "Search the web for X, please" is a search for X. */
export function queryFrom(text: string): string {
  const subject = text.replace(/^.*?\b(?:search|look up|find|google)\b(?: the web| online)?(?: for)?/i, '');
  const start = wordsIn(subject).find((word) => !isStopWord(word.text))?.start ?? 0;
  return subject.slice(start).replace(/[\s.,;?!。？！，]+$/, '') || text;
}

/** To a tool that takes only addresses, bbc.de is one, though it could be a file. */
const ANY_ADDRESS = /[\w[][\w.:[\]-]*(?:[a-z]\.[a-z]{2,}|[a-z\]]:\d+)(?:[:/][!-~]*[\w/])?/i;

function urlIn(ask: Ask): string | undefined {
  const address = ask.all('url')[0] ?? ANY_ADDRESS.exec(ask.text.replace(/\S+@\S+/g, ''))?.[0];
  return address && withScheme(address);
}

/** With no address to go to, the page that is open is read. */
function browserCalls(ask: Ask, offer: Offer): PlannedCall[] {
  const url = urlIn(ask);
  return members(offer, { ...(url && { navigate: { url } }), get_page_text: {} });
}

function editorCalls(ask: Ask, { label: name }: Offer): PlannedCall[] {
  // A file's name with a space in it can only be given in quotes.
  const paths = [...ask.all('path'), ...ask.all('quoted').filter((text) => /\.[a-z]{1,4}$/.test(text))];
  const [path = '.'] = paths;
  const [first, second] = ask.all('quoted').filter((text) => text !== path);
  // Only the file that is named after the verb is written. One before it is being read.
  const verb = withoutValues(ask.text).search(/\b(?:create|write|save)\b/i);
  const target = paths.find((other) => verb >= 0 && ask.text.includes(other, verb));
  if (target !== undefined) {
    const text = ask.all('quoted').find((other) => other !== target) ?? ask.guess('file_text', ask.text);
    return [{ name, input: { command: 'create', path: target, file_text: `${text}\n` } }];
  }
  const view = { name, input: { command: 'view', path } };
  if (first === undefined || second === undefined) return [view];
  return [view, { name, input: { command: 'str_replace', path, old_str: first, new_str: second } }];
}

function memoryCalls({ text }: Ask, { label: name }: Offer): PlannedCall[] {
  const view = { name, input: { command: 'view', path: '/memories' } };
  const verb = /\b(?:remember|note)\b(?: that\b)?|記住|记住/i.exec(withoutValues(text));
  const note = verb && text.slice(verb.index + verb[0].length).replace(/^[:：\s]+/, '');
  if (!note || /[?？]/.test(text)) return [view];
  const path = `/memories/${wordsIn(queryFrom(note))[0]?.text.toLowerCase() ?? 'note'}.md`;
  return [view, { name, input: { command: 'create', path, file_text: `${note}\n` } }];
}

/** Only a command that the user quoted can change anything: a program may really run these. */
function shellCommand(ask: Ask): string {
  const [path] = ask.all('path');
  const quoted = path ? `'${path}'` : '';
  const command = ask.all('quoted').find((text) => text !== path || text.startsWith('./'));
  return command ?? (/\.\w+$/.test(path ?? '') ? `cat ${quoted}` : `ls -la ${quoted}`.trim());
}

const SCREEN = 'screen screenshot desktop click window computer 螢幕 截圖';

export const BUILT_INS: Readonly<Record<ToolFamily, BuiltIn>> = {
  bash: {
    about: 'bash shell terminal command run script test file install 執行 指令',
    calls: single((ask) => ({ command: shellCommand(ask) })),
  },
  text_editor: { about: 'editor edit replace write file typo', takes: 'path', calls: editorCalls },
  memory: { about: 'memory remember note', calls: memoryCalls },
  computer: { about: SCREEN, calls: single(() => ({ action: 'screenshot' })) },
  computer_toolset: { about: SCREEN, calls: (_ask, offer) => members(offer, { screenshot: {} }) },
  browser_toolset: {
    about: 'browser browse page site website open visit navigate 瀏覽 網頁',
    takes: 'url',
    calls: browserCalls,
  },
  wait: { about: '', calls: single(() => ({ timeout_seconds: 30 })) },
  web_search: {
    about: 'web search news research',
    calls: single(({ text }) => ({ query: queryFrom(text) })),
  },
  web_fetch: {
    about: 'page url link article',
    takes: 'url',
    calls: single((ask) => ({ url: urlIn(ask) ?? ask.guess('url', 'https://example.com/') })),
  },
  code_execution: {
    about: 'code python calculate analyse analyze plot chart statistics average',
    calls(ask, { definition }) {
      const code = ask.all('quoted')[0] ?? `print(${JSON.stringify(queryFrom(ask.text))})`;
      if (typeOf(definition).endsWith('20250522')) return [{ name: 'code_execution', input: { code } }];
      return [{ name: 'bash_code_execution', input: { command: `python3 - <<'EOF'\n${code}\nEOF` } }];
    },
  },
  tool_search: {
    about: '',
    calls: single(({ text }, { label }) => {
      const words = wordsIn(text).flatMap((word) => (isStopWord(word.text) ? [] : [word.text]));
      return label.includes('regex') ? { pattern: `(?i)${words.join('|')}` } : { query: words.join(' ') };
    }),
  },
  advisor: { about: 'advisor advice advise plan review design opinion 建議', calls: single(() => ({})) },
  mcp_toolset: {
    about: 'mcp',
    calls: ({ text }, offer) => [{ name: mcpToolName(offer), input: { query: queryFrom(text) } }],
  },
};
