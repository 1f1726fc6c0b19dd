import { newTool } from '@/lib/conversation/setup';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import { backTo, setParams, setTools, simulate } from '../actions';
import { all, called, hasCalls, lastText, stoppedWith } from '../checks';
import { definition, example, mock, returning } from '../examples/build';
import type { Action, Choice, Lesson } from '../lesson';
import { code, t, type Text } from '../text';

const title = 'When to use a tool';
const prompt = 'What is 12 * 12?';
const ANSWER = { say: '12 * 12 is 144.' };
const CALCULATOR = definition(
  'calculator',
  'Work out an arithmetic expression exactly. Use it for any sum. Returns the result as a number.',
  { expression: 'The expression, such as 2 * (3 + 4)' },
);
const sum = {
  title,
  prompt,
  tools: [newTool(CALCULATOR, mock(returning(144)))],
  moves: [{ calls: [{ name: 'calculator', input: { expression: '12 * 12' }, returns: '144' }] }, ANSWER],
};

const invoice = 'Record this invoice: Acme, 1250 euros.';
const LOOSE_RECORD = definition('record_invoice', 'Record one invoice in the accounts.', {
  supplier: 'Who sent it',
  euros: { type: 'number', description: 'The total' },
});
const RECORD = {
  ...LOOSE_RECORD,
  strict: true,
  input_schema: { ...asObject(LOOSE_RECORD.input_schema), additionalProperties: false },
};

const SEARCH = { type: 'web_search_20250305', name: 'web_search' };
const EDITOR = { type: 'text_editor_20250728', name: 'str_replace_based_edit_tool' };

const withoutTools =
  (words: string): Action =>
  () =>
    example({ title, prompt: words, tools: [] });
const offer = (label: Text, tool: JsonObject, why?: Text): Choice => ({ label, play: [setTools(tool)], why });

export default [
  {
    start: [() => example(sum)],
    text: t(
      'Each call costs a round trip: one more request, with the whole history and every definition sent again.',
      '每次呼叫都要付出一次往返：多一個請求，而且整份歷史紀錄和所有工具定義都得重送。',
    ),
    aid: 'round-trips',
    ask: t('Press **Run**, and watch the totals.', '按 **Run**，留意總計的數字。'),
    isDone: stoppedWith('end_turn'),
    solution: ['run'],
    outcome: t('Two requests, to multiply two small numbers.', '為了把兩個小數字相乘，用掉了兩個請求。'),
  },
  {
    text: t(
      'Skip the tool where the model knows the answer already, where there is nothing to execute, or where the round trip costs more than the work.',
      '模型本來就知道答案、沒有東西需要執行，或往返的代價比工作本身還高時，就不該用工具。',
    ),
    aid: 'round-trips',
    ask: t('What saves the most here?', '在這裡，怎麼做最省？'),
    choices: [
      {
        label: t('Turn on prompt caching', '開啟提示詞快取'),
        play: [backTo(1, 'cached'), setParams({ cache_control: { type: 'ephemeral' } })],
        why: t(
          'In a long prompt the repeated tokens get cheaper, but it is still two requests.',
          '提示詞夠長時，重複的 token 會變便宜，但請求還是兩個。',
        ),
      },
      {
        label: t('Offer no tool', '不提供工具'),
        play: [backTo(1, 'no tool'), setTools(), simulate({ script: { prompt, moves: [ANSWER] } })],
      },
    ],
    afterwards: ['run'],
    isDone: all(hasCalls(0), (conversation) => lastText(conversation) === ANSWER.say),
    outcome: t(
      'One request, a fraction of the tokens, and the same answer.',
      '一個請求、少得多的 token，答案完全一樣。',
    ),
  },
  {
    start: [withoutTools(invoice)],
    text: t(
      'Use a tool for side effects, for fresh data, to reach a system that you have already, or for structure that you can rely on.',
      '需要產生副作用、取得最新資料、連接既有系統，或得到可靠的結構時，就該用工具。',
    ),
    ask: t(
      'Your code needs the supplier and the total. How do you get them?',
      '你的程式需要供應商和總額。該怎麼取得？',
    ),
    choices: [
      {
        label: t('Match `/Total: (\\d+)/` on the reply', '用 `/Total: (\\d+)/` 比對模型的回答'),
        play: [
          simulate({ script: { prompt: invoice, moves: [{ say: 'Noted: Acme is owed €1,250 in total.' }] } }),
        ],
        why: t(
          'The wording changed, and the pattern finds nothing. A regex over prose is the sign that you want a tool.',
          '措辭一變，就什麼都比對不到。當你想用正規表示式解析文句，就表示該用工具了。',
        ),
      },
      offer(t('Offer a strict `record_invoice` tool', '提供一個 strict 的 `record_invoice` 工具'), RECORD),
    ],
    afterwards: ['send'],
    isDone: called('user-defined'),
    outcome: t(
      'Typed fields, and nothing to parse. Your own systems and data call for a **user-defined** tool.',
      '欄位都有型別，不必再解析。要存取你自己的系統和資料，就用**自訂工具**。',
    ),
  },
  {
    start: [withoutTools('Search the web for the latest rail news.')],
    text: t(
      'Now choose among the three kinds. This user needs news that no model was trained on.',
      '接著在三種工具之間做選擇。這位使用者要的新聞，不在任何模型的訓練資料裡。',
    ),
    ask: t('Which tool does it with the least work?', '哪個工具最省事？'),
    choices: [
      offer(
        t('Your own `search_news`', '自己寫的 `search_news`'),
        definition('search_news', 'Search the news.', { query: 'What to look for' }),
        t(
          'Now you have a search engine to run, and a round trip to pay for.',
          '這下你得自己維護搜尋引擎，還要多付一次往返。',
        ),
      ),
      offer(code('web_search'), SEARCH),
    ],
    afterwards: ['send'],
    isDone: called('server'),
    outcome: t(
      'Where a **server** tool does the job, there is nothing for you to run.',
      '只要**伺服器工具**做得到，你就什麼都不必執行。',
    ),
  },
  {
    start: [withoutTools('Edit README.md on my laptop: replace "teh" with "the".')],
    text: t(
      "This job is a common one, and the file is on the user's own machine.",
      '這是很常見的工作，而檔案在使用者自己的電腦上。',
    ),
    ask: t('Which tool fits?', '哪個工具合適？'),
    choices: [
      offer(
        code('code_execution'),
        { type: 'code_execution_20260120', name: 'code_execution' },
        t(
          "It runs in Anthropic's container, which cannot see the laptop.",
          '它在 Anthropic 的容器裡執行，看不到那台筆電。',
        ),
      ),
      offer(t("Anthropic's text editor", 'Anthropic 的文字編輯器'), EDITOR),
      offer(
        t('Your own `edit_file`', '自己寫的 `edit_file`'),
        definition('edit_file', 'Edit a file.', { path: 'The file' }),
        t(
          'It can work, but you would be copying a tool that the model is already trained on.',
          '行得通，但你只是在仿製一個模型早就練熟的工具。',
        ),
      ),
    ],
    afterwards: ['send'],
    isDone: called('anthropic-schema'),
    outcome: t(
      'For a common job that must run on your side, take the **Anthropic-schema** tool.',
      '常見、又必須在你這端執行的工作，就選 **Anthropic schema 工具**。',
    ),
  },
] satisfies Lesson;
