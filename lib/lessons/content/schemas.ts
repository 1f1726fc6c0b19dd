import { branchOf } from '@/lib/conversation/conversation';
import { definitionsOf, newTool } from '@/lib/conversation/setup';
import { asObject } from '@/lib/protocol/json';
import { backTo, editTools, setParams } from '../actions';
import { all, called, hasCalls, stoppedWith } from '../checks';
import { definition, example } from '../examples/build';
import { GET_WEATHER } from '../examples/tools';
import type { Check, Lesson } from '../lesson';
import { code, t } from '../text';

const title = 'Schemas and descriptions';
const prompt = "What's the weather in Oslo?";
const vague = definition('lookup', 'Does a lookup.', { city: { type: 'string' } });
const closedSchema = { ...asObject(GET_WEATHER.input_schema), additionalProperties: false };
const isStrict: Check = (conversation) =>
  asObject(definitionsOf(branchOf(conversation).setup)[0]).strict === true;

export default [
  {
    start: [() => example({ title, prompt, tools: [newTool(vague)] })],
    text: t(
      'Behind the tool `lookup` is a fine weather service. Its description reads "Does a lookup."',
      '工具 `lookup` 背後是一個很好用的氣象服務，而它的說明只寫著「Does a lookup.」。',
    ),
    ask: t('The user asks about the weather. What happens?', '使用者問起天氣。接下來會發生什麼事？'),
    choices: [
      {
        label: t('It is called, since it knows the weather', '它會被呼叫，因為它查得到天氣'),
        holds: hasCalls(1),
        why: t(
          'You know what is behind the tool. The model does not.',
          '你知道工具背後是什麼，模型並不知道。',
        ),
      },
      { label: t('It is passed over', '它會被略過'), holds: hasCalls(0) },
    ],
    afterwards: ['send'],
    outcome: t(
      'The definition is all there is to go on. The simulator only matches words. Claude reads far better, but it too would have to guess here.',
      '模型唯一的依據就是工具定義。模擬器只會比對字詞；Claude 的理解力好得多，但在這裡同樣只能用猜的。',
    ),
  },
  {
    start: [backTo(1)],
    text: t(
      'A good description says what the tool does, when to use it and what it returns. In `input_schema`, give each parameter a type and a description, and list the `required` ones.',
      '好的說明會交代工具做什麼、何時使用、傳回什麼。在 `input_schema` 裡，為每個參數寫上型別和說明，並用 `required` 列出必填的參數。',
    ),
    ask: t(
      'Under **Tools** in the set-up, rewrite the `description` of `lookup` to say that it gives the weather. Then press **Step**.',
      '到 Set-up 的 **Tools** 裡改寫 `lookup` 的 `description`，說明它能查天氣，然後按 **Step**。',
    ),
    isDone: called('user-defined'),
    misses: [
      {
        when: all(stoppedWith('end_turn'), hasCalls(0)),
        why: t(
          'Still no call: nothing in the definition mentions the weather. Start this step again.',
          '還是沒有呼叫：定義裡沒有任何地方提到天氣。請重來這一步。',
        ),
      },
    ],
    solution: [editTools({ description: GET_WEATHER.description }), 'step'],
    outcome: t(
      'Same code, better words, and now it is called.',
      '程式沒變，只是說明寫得更好，它就被呼叫了。',
    ),
  },
  {
    start: [() => example({ title, prompt, tools: [newTool(GET_WEATHER)] })],
    text: t(
      'By default the schema is guidance. The model nearly always follows it, but a field can be missing or of the wrong type.',
      '預設情況下，schema 只是指引。模型幾乎都會照做，但仍可能漏掉欄位或用錯型別。',
    ),
    ask: t('Which change guarantees that the input fits?', '哪一項修改能保證輸入符合 schema？'),
    choices: [
      {
        label: t('Add "Always follow the schema" to the description', '在說明裡加上「務必遵守 schema」'),
        play: [editTools({ description: 'Get the weather in a city. Always follow the schema.' })],
        why: t('Accepted, but asking is no guarantee.', '請求會被接受，但拜託不等於保證。'),
      },
      {
        label: code('"strict": true'),
        play: [editTools({ strict: true })],
        why: t(
          'Close. A strict schema must also close each of its objects.',
          '很接近了。strict 的 schema 還必須封閉其中的每個物件。',
        ),
      },
      {
        label: t(
          '`"strict": true` with `"additionalProperties": false`',
          '`"strict": true` 加上 `"additionalProperties": false`',
        ),
        play: [editTools({ strict: true, input_schema: closedSchema })],
      },
    ],
    afterwards: ['send'],
    isDone: all(isStrict, stoppedWith('tool_use')),
    outcome: t(
      'A strict tool is held to its schema as the input is written. The price is a smaller JSON Schema: no `minimum`, no recursion.',
      'strict 工具的輸入在產生時就受 schema 約束。代價是只能用 JSON Schema 的一部分：不能用 `minimum`，也不能遞迴。',
    ),
  },
  {
    start: [
      () =>
        example({
          title,
          prompt: 'Hello from Oslo!',
          params: { model: 'claude-haiku-5-5' },
          tools: [newTool(GET_WEATHER)],
        }),
    ],
    text: t(
      '`tool_choice` says who decides: `auto` leaves it to the model, `any` demands some tool, `tool` demands one by name, and `none` allows none.',
      '`tool_choice` 決定由誰作主：`auto` 交給模型，`any` 要求呼叫任一工具，`tool` 指名某個工具，`none` 則不准呼叫。',
    ),
    ask: t(
      'The user only says hello. Make the model call the tool anyway.',
      '使用者只是打了聲招呼。請讓模型照樣呼叫工具。',
    ),
    choices: [
      {
        label: code('{"type": "auto"}'),
        play: [setParams({ tool_choice: { type: 'auto' } })],
        why: t('That is the default, and a greeting needs no tool.', '這就是預設值，而打招呼用不到工具。'),
      },
      {
        label: code('{"type": "tool", "name": "get_weather"}'),
        play: [setParams({ tool_choice: { type: 'tool', name: 'get_weather' } })],
      },
      {
        label: code('{"type": "tool", "name": "weather"}'),
        play: [setParams({ tool_choice: { type: 'tool', name: 'weather' } })],
        why: t(
          'The name must be exactly that of a tool in the request.',
          '名稱必須和請求裡的某個工具完全相同。',
        ),
      },
    ],
    afterwards: ['send'],
    isDone: called('user-defined'),
    outcome: t(
      'Go back to `auto` after a forced call, or the loop never ends. Most of the newest models answer `any` and `tool` with a 400, so this step uses Haiku.',
      '強制呼叫之後要改回 `auto`，否則迴圈永遠不會結束。最新的模型大多會對 `any` 和 `tool` 回應 400，所以這一步改用 Haiku。',
    ),
  },
] satisfies Lesson;
