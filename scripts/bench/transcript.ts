// A seeded generator of a well-formed tool-use conversation. One iteration is an assistant message with one to three
// calls and the user message that answers them; results are log-normal in size, with a mean of about 2 KB.
import { rowAt } from '@/lib/conversation/tree';
import { textBlock } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';

export const FIRST_MARKER = 'FIRST-MARKER';
export const LAST_MARKER = 'LAST-MARKER';

const MODEL = 'claude-sonnet-4-5';
const SYSTEM = 'You are a careful coding agent. Inspect the repository before you change it.';
const CWD = '/home/dev/shop';
const START_MS = Date.UTC(2026, 0, 5, 9);
const RESULT_MEAN = 2048;
const RESULT_SIGMA = 1.3;
const RESULT_MAX = 100_000;
const ERROR_RATE = 0.04;

const WORDS = `order cart invoice customer payment refund session token cache queue retry handler
  schema index worker request response timeout config route price stock ledger coupon`.split(/\s+/);
const VERBS = 'reads updates validates skips wraps returns rebuilds ignores checks stores'.split(' ');
const BASE62 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'.split('');
const HEX = '0123456789abcdef'.split('');

const defineTool = (
  name: ToolName,
  description: string,
  fields: string[],
): JsonObject & { name: ToolName } => ({
  name,
  description,
  input_schema: {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field, { type: 'string' }])),
    required: fields,
  },
});

const TOOLS = [
  defineTool('Read', 'Read a file and return it with line numbers.', ['file_path']),
  defineTool('Bash', 'Run a shell command and return its output.', ['command', 'description']),
  defineTool('Grep', 'Search files for a regular expression.', ['pattern', 'path']),
  defineTool('query_orders', 'Return the orders of one customer as JSON lines.', ['customer_id']),
];

type ToolName = 'Read' | 'Bash' | 'Grep' | 'query_orders';
type ToolUse = { type: 'tool_use'; id: string; name: ToolName; input: JsonObject };
type GeneratedMessage = { role: 'user' | 'assistant'; content: string | JsonObject[] };

interface Random {
  next(): number;
  int(min: number, max: number): number;
  pick<Item>(items: readonly Item[]): Item;
  chars(alphabet: readonly string[], length: number): string;
  normal(): number;
}

/** mulberry32, with the few helpers the generator needs. */
function createRandom(seed: number): Random {
  let state = seed >>> 0;
  const next = (): number => {
    state = (state + 0x6d2b79f5) >>> 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const int = (min: number, max: number): number => min + Math.floor(next() * (max - min + 1));
  const pick: Random['pick'] = (items) => rowAt(items, int(0, items.length - 1));
  const chars: Random['chars'] = (alphabet, length) => Array.from({ length }, () => pick(alphabet)).join('');
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  return { next, int, pick, chars, normal };
}

/** The conversation as Messages API messages, from the first prompt to the last answer. */
export function generateMessages(iterations: number, seed: number): GeneratedMessage[] {
  const random = createRandom(seed);
  const word = (): string => random.pick(WORDS);
  const file = (): string => `src/${word()}/${word()}.ts`;
  const sentence = (): string =>
    `The ${word()} ${word()} ${random.pick(VERBS)} the \`${word()}\` in **${file()}**.`;
  const code = (): string => `const ${word()} = await ${word()}.get(${random.int(1, 999)}, "${word()}");`;

  const markdown = (): string => {
    const parts = [Array.from({ length: random.int(1, 3) }, sentence).join(' ')];
    if (random.next() < 0.3) parts.push(`- ${sentence()}\n- ${sentence()}`);
    if (random.next() < 0.15) parts.push(`\`\`\`ts\n${code()}\n${code()}\n\`\`\``);
    if (random.next() < 0.05)
      parts.push(`| file | failures |\n|---|---|\n| ${file()} | ${random.int(0, 9)} |`);
    return parts.join('\n\n');
  };

  const behaviours: Record<ToolName, { input(): JsonObject; line(n: number): string }> = {
    Read: {
      input: () => ({ file_path: `${CWD}/${file()}` }),
      line: (n) => `${String(n).padStart(6)}→${code()}`,
    },
    Bash: {
      input: () => ({ command: `npm test -- ${word()}`, description: `Run the ${word()} tests` }),
      line: () => `✓ ${word()} ${random.pick(VERBS)} the ${word()} (${random.int(1, 400)} ms)`,
    },
    Grep: {
      input: () => ({ pattern: word(), path: `${CWD}/src` }),
      line: () => `${file()}:${random.int(1, 600)}: ${code()}`,
    },
    query_orders: {
      input: () => ({ customer_id: `cus_${random.chars(BASE62, 8)}` }),
      line: (n) => JSON.stringify({ id: n, item: word(), cents: random.int(100, 99_999) }),
    },
  };

  const toolUse = (): ToolUse => {
    const { name } = random.pick(TOOLS);
    return {
      type: 'tool_use',
      id: `toolu_01${random.chars(BASE62, 22)}`,
      name,
      input: behaviours[name].input(),
    };
  };

  const toolResult = ({ id, name }: ToolUse): JsonObject => {
    const block = { type: 'tool_result', tool_use_id: id };
    if (random.next() < ERROR_RATE)
      return { ...block, content: `${name} timed out after 30 s`, is_error: true };
    const scale = Math.exp(RESULT_SIGMA * random.normal() - RESULT_SIGMA ** 2 / 2);
    const size = Math.min(RESULT_MAX, RESULT_MEAN * scale);
    const lines: string[] = [];
    for (let length = 0; length < size; length += (lines.at(-1)?.length ?? 0) + 1) {
      lines.push(behaviours[name].line(lines.length + 1));
    }
    return { ...block, content: lines.join('\n') };
  };

  const messages: GeneratedMessage[] = [
    { role: 'user', content: `${FIRST_MARKER} The checkout tests fail on main. Find out why.` },
  ];
  let followUpAt = random.int(8, 24);
  for (let i = 1; i <= iterations; i++) {
    const calls = Array.from({ length: random.int(1, 3) }, toolUse);
    messages.push({ role: 'assistant', content: [textBlock(markdown()), ...calls] });
    messages.push({ role: 'user', content: calls.map(toolResult) });
    if (i === followUpAt && i < iterations) {
      messages.push({ role: 'assistant', content: [textBlock(`## Findings\n\n${markdown()}`)] });
      messages.push({ role: 'user', content: `Good. Now check the ${word()} ${word()}.` });
      followUpAt += random.int(8, 24);
    }
  }
  messages.push({
    role: 'assistant',
    content: [textBlock(`${LAST_MARKER} All tests pass.\n\n${markdown()}`)],
  });
  return messages;
}

/** A Messages API request body that holds exactly these messages. */
export const toRequest = (messages: readonly Json[]): JsonObject => ({
  model: MODEL,
  max_tokens: 4096,
  system: SYSTEM,
  tools: TOOLS,
  messages,
});

/** Claude Code session records: one per content block, chained by parentUuid. */
function* toClaudeCodeRecords(messages: readonly GeneratedMessage[], seed: number): Generator<JsonObject> {
  const random = createRandom(seed ^ 0x9e3779b9);
  const hex = (length: number): string => random.chars(HEX, length);
  const newUuid = (): string => `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`;
  const session = {
    isSidechain: false,
    userType: 'external',
    cwd: CWD,
    sessionId: newUuid(),
    version: '2.1.0',
    gitBranch: 'main',
  };
  let parentUuid: string | null = null;
  let now = START_MS;
  let contextTokens = 0;

  const record = (message: JsonObject, extra?: JsonObject): JsonObject => {
    now += random.int(200, 4000);
    const uuid = newUuid();
    const entry = {
      parentUuid,
      ...session,
      type: message.role,
      message,
      ...extra,
      uuid,
      timestamp: new Date(now).toISOString(),
    };
    parentUuid = uuid;
    return entry;
  };

  for (const { role, content } of messages) {
    const tokens = Math.ceil(JSON.stringify(content).length / 4);
    if (typeof content === 'string') {
      yield record({ role, content });
    } else if (role === 'user') {
      for (const block of content) yield record({ role, content: [block] });
    } else {
      const head = { id: `msg_01${random.chars(BASE62, 22)}`, type: 'message', role, model: MODEL };
      const tail = {
        stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
        stop_sequence: null,
        usage: {
          input_tokens: 4,
          cache_read_input_tokens: contextTokens,
          cache_creation_input_tokens: 0,
          output_tokens: tokens,
        },
      };
      const requestId = `req_01${random.chars(BASE62, 22)}`;
      for (const block of content) yield record({ ...head, content: [block], ...tail }, { requestId });
    }
    contextTokens += tokens;
  }
}

/** The lines of a file in either format. A request ends with one more user message, so that it is no prefill. */
export function* transcriptLines(
  iterations: number,
  format: 'claude-code' | 'request',
  seed = 1,
): Generator<string> {
  const messages = generateMessages(iterations, seed);
  const values =
    format === 'request'
      ? [toRequest([...messages, { role: 'user', content: 'Thanks. Write the commit message.' }])]
      : toClaudeCodeRecords(messages, seed);
  for (const value of values) yield `${JSON.stringify(value)}\n`;
}
