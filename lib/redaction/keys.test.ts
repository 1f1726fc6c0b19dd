import { expect, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { redact } from './redact';

const shared = (content) =>
  redact(appendMessage(newConversation('T'), { role: 'user', content }), []).conversation.tree.messages[0]
    .content;

const RANDOM = 'Zq7Lm2Xv9Rt4Bn8Kc3Wd6Yh1Pf5Gs0JaUe';

// In each, « and » mark what must go, and § stands for a random text.
test.each([
  'curl -u «admin:opensesame» https://x.io',
  'curl -sS \\\n  --user "«§:»" x',
  'mysql -u root -p«hunter22x» db; sshpass -p «letmein» ssh; docker login -u a -p «pa55»',
  'aws configure set aws_secret_access_key «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzz»',
  'machine x.io login me password «opensesame»',
  'AUTHORIZATION: BEARER «§»',
  'Authorization: Basic «dXNlcjpwYXNz»',
  'PRIVATE-TOKEN: «§»',
  'Ocp-Apim-Subscription-Key: «§»',
  'Cookie: theme=dark; sessionid=«§»; csrf=«a1b2c3d4e5»\nGET /?order=A1042B77',
  'postgres://«app:p@ss/word»@db/x',
  'https://«§»@github.com/a/b.git',
  'https://a.blob.core.windows.net/c?sv=2020&sig=«§»',
  'https://x.io/?access_token=«abc»&b=2',
  'https://hooks.slack.com/services/«T000/B000/§»',
  'AccountName=a;AccountKey=«§==»;Pwd=«hunter22x»;Uid=a',
  'PGPASSWORD=«correcthorse» DB_PASS=«hunter22x» psql',
  'POSTGRES_PASSWORD: «S3cr;et!pw99»',
  '{"password": "«correct horse battery»", "SecretAccessKey": "«§»"}',
  'password="«Tr0ub4&dor(3)x»"',
  'password: "«Summer.Rain»", db_password: "«$ecret(99)»"',
  '**Password:** `«hunter22x»`',
  '<password>«§»</password>',
  "'api_key' => '«§»'",
  'githubToken := "«§»"',
  'secret_key: str = "«§»"',
  'os.environ["S3_KEY"] = "«§»"',
  '- name: API_KEY\n  value: «§»',
  'My API key is «§», and the password is «hunter22x».',
  '«SG.§.§» «hvs.§» «dop_v1_§» «ghp_§»',
  '  1→«-----BEGIN OPENSSH PRIVATE KEY-----\n  2→§\n  3→§»',
])('%s', (marked) => {
  const text = marked.replaceAll('§', RANDOM);
  const [plain, wanted] = [text.replace(/[«»]/g, ''), text.replace(/«[^»]+»/g, 'KEY')];
  const keysIn = (content) => shared(content).replace(/REDACTED_KEY_\d+/g, 'KEY');
  expect(keysIn(plain)).toBe(wanted);
  expect(JSON.parse(keysIn(JSON.stringify({ output: plain }))).output).toBe(wanted);
});

test.each([
  'connect(password=password, pwd=getpass()); password: string; PWD=/home/x',
  'DB_PASSWORD=$DB_PASSWORD; "password": "<yours>"; curl -u "$USER:$PASS" x',
  `cache_key: ${RANDOM}, nextPageToken: ${RANDOM}, public_key: ${RANDOM}`,
  '--- PASS: TestLogin2 (0.01s). The password is required, and the key is user_id_2.',
  'http://localhost:3000/@scope/name ssh://git@github.com/a sort -u a:b',
])('%s holds no key', (text) => expect(shared(text)).toBe(text));

test('a value is known by the name beside it', () => {
  const [{ input }] = shared([{ type: 'tool_use', input: { name: 'DB_PASSWORD', value: 'open sesame' } }]);
  expect(input).toEqual({ name: 'DB_PASSWORD', value: 'REDACTED_KEY_1' });
});

test('a key is found after any number of other names on its line', () => {
  const cookies = Array.from({ length: 40 }, (_, n) => `t${n}_token=no; `).join('');
  for (const before of ['key='.repeat(2000), `Cookie: ${cookies}sid=`])
    expect(shared(before + RANDOM)).not.toContain(RANDOM);
});

// The finders run only where a hint lets them, so each kind of key is tried alone in its text.
test.each([
  'sk-ant-a1cdefghijkl',
  'AKIAABCDEFGHIJKLMNOP',
  'eyJabcdefgh.eyJabcdefgh.',
  'ya29.§',
  'SG.§.§',
  'xapp-1-a=§',
  '12345678:AA§',
  'Bearer a1',
  'x?key=a1',
  'x&abcdefghijSignature=§',
  'hooks.slack.com/services/§',
  'discord.com/api/webhooks/§',
  'curl\t-u a:b',
  'sshpass -pa',
  'redis-cli -a b',
  'machine\ta login b password c',
  '-----BEGIN PRIVATE KEY-----',
])('%s is found by itself', (text) =>
  expect(shared(text.replaceAll('§', RANDOM))).toContain('REDACTED_KEY_1'),
);

test('a word of many megabytes is searched like any other', () => {
  const word = 'a'.repeat(7_000_000);
  expect(shared(`${word} sk-${word}`).slice(word.length)).toBe(' REDACTED_KEY_1');
});
