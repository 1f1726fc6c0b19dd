import { stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';

/** The messages of a Claude Code session. */
export type Session = readonly { readonly role: string; readonly content: readonly Json[] }[];

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const said =
  (role: string) =>
  (...blocks: readonly Json[]): Session[number] => ({
    role,
    content: blocks.map((block) => (typeof block === 'string' ? { type: 'text', text: block } : block)),
  });
export const user = said('user');
export const assistant = said('assistant');
export const call = (id = 'toolu_1', more?: JsonObject): Json => ({
  type: 'tool_use',
  id,
  name: 'Read',
  input: { file_path: 'a' },
  ...more,
});
export const result = (id = 'toolu_1', more?: JsonObject): Json => ({
  type: 'tool_result',
  tool_use_id: id,
  content: 'A',
  ...more,
});
export const thinking = (signature = `Eq${'A1b'.repeat(60)}`): Json => ({
  type: 'thinking',
  thinking: 'Hm.',
  signature,
});
const image = (media_type: string, data = PNG): Json => ({
  type: 'image',
  source: { type: 'base64', media_type, data },
});
const search = (id: string): Json => ({
  type: 'server_tool_use',
  id,
  name: 'web_search',
  input: { query: 'a' },
});
const found = (id: string): Json => ({ type: 'web_search_tool_result', tool_use_id: id, content: [] });

const [GO, DONE] = [user('Go.'), assistant('Done.')];
const answered = (fields: JsonObject): Session => [
  GO,
  assistant(call()),
  user(result('toolu_1', fields)),
  DONE,
];
const FOREIGN = [assistant(call('functions.Read:0')), user(result('functions.Read:0'))];

/** Faults that Claude Code sends as they are. */
export const STUCK: Readonly<Record<string, Session>> = {
  'a foreign call id': [GO, ...FOREIGN, DONE],
  'a foreign call id, used twice': [GO, ...FOREIGN, ...FOREIGN, DONE],
  'an empty error result': answered({ content: '', is_error: true }),
  'an orphaned server result': [GO, assistant(found('srvtoolu_1'), 'Found.')],
  'a foreign server call id': [GO, assistant(search('call_1'), found('call_1'), 'Found.')],
  'a mislabelled image': answered({ content: [image('image/jpeg')] }),
  'an image as a data: URL': [user('Look.', image('image/png', `data:image/png;base64,${PNG}`)), DONE],
  'unsigned thinking': [GO, assistant(thinking(''), call()), user(result()), DONE],
  'text before the result in one record': [GO, assistant(call()), user('Wait.', result()), DONE],
  'an empty compaction': [GO, assistant({ type: 'compaction', content: '' }, 'On.')],
};

/** Faults that it mends before it sends. */
export const TIDIED: Readonly<Record<string, Session>> = {
  'text between results': [
    GO,
    assistant(call(), call('toolu_2')),
    user(result(), 'Wait.'),
    user(result('toolu_2')),
    DONE,
  ],
  'a blank turn': [GO, assistant('\n\n'), user('Again.'), DONE],
  'an empty turn': [GO, assistant(), user('Again.'), DONE],
  'empty text beside a call': [GO, assistant('', call()), user(result()), DONE],
  'a turn of thinking alone': [GO, assistant(thinking('')), user('Again.'), DONE],
  'a result whose call lies before the start': [user(result()), DONE],
  'an orphaned result': [GO, DONE, user(result(), 'Again.'), DONE],
  'a missing result': [GO, assistant(call()), user('Stop.'), DONE],
  'a late result': [GO, assistant(call()), user('Stop.'), assistant('Stopped.'), user(result()), DONE],
  'a doubled result': [GO, assistant(call()), user(result()), user(result()), DONE],
  'a doubled call': [GO, assistant(call()), user(result()), assistant(call()), user(result()), DONE],
  'an unfinished server call': [GO, assistant('Looking.', search('srvtoolu_1')), user('Stop.'), DONE],
  'an image in an error result': answered({ content: [image('image/png')], is_error: true }),
  'an object as a result': answered({ content: { a: 1 } }),
  'half of a surrogate pair': answered({ content: 'a\ud83d' }),
  'input as a string': [GO, assistant(call('toolu_1', { input: '{' })), user(result()), DONE],
  'an over-long name': [GO, assistant(call('toolu_1', { name: 'x'.repeat(210) })), user(result()), DONE],
};

/** As Claude Code writes it, with a record for each block of a response. */
export function transcriptOf(session: Session, sessionId = 'session'): string {
  const uuidOf = (number: number): string => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
  return session
    .flatMap(({ role, content }, index): JsonObject[] => {
      if (role === 'user') return [{ role, content }];
      const parts = content.length > 0 ? content.map((block) => [block]) : [[]];
      const usage = { input_tokens: 1, output_tokens: 1 };
      return parts.map((part) => ({
        id: `msg_${index}`,
        type: 'message',
        role,
        model: 'claude-opus-5-6',
        content: part,
        usage,
      }));
    })
    .map((message, index) => {
      const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, index)).toISOString();
      const parentUuid = index > 0 ? uuidOf(index) : null;
      return `${stringifyJson({ parentUuid, isSidechain: false, type: message.role, uuid: uuidOf(index + 1), sessionId, timestamp, message })}\n`;
    })
    .join('');
}
