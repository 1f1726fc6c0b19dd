import { newTool } from '@/lib/conversation/setup';
import { textOf } from '@/lib/protocol/blocks';
import { answer, backTo, reply, resultsFor, say } from '../actions';
import { all, hasMessages, lastText, resultsIn, stoppedWith } from '../checks';
import { example } from '../examples/build';
import { GET_WEATHER } from '../examples/tools';
import type { Check, Lesson } from '../lesson';
import { t } from '../text';

const scene = { title: 'The contract', prompt: "What's the weather in Oslo?", tools: [newTool(GET_WEATHER)] };
const isAnswered = all(stoppedWith('end_turn'), (conversation) => resultsIn(conversation).length > 0);

/** By one word, since the simulator shortens a long result and spells out JSON. */
const repeatsResult: Check = (conversation) => {
  const words = textOf(resultsIn(conversation).at(-1)?.block.content).match(/[\p{L}\p{N}]+|\S/gu) ?? [];
  return words.some((word) => lastText(conversation).includes(word));
};

export default [
  {
    start: [() => example(scene)],
    text: t(
      'A request can list **tools**: functions of yours, each with a name, a description and a schema for its input. This one lists `get_weather`.\n\nThe model in these lessons is a simulator, not Claude. It follows the same rules, and needs no key.',
      '請求裡可以列出**工具**，也就是你寫的函式；每個工具都有名稱、說明，以及描述輸入的 schema。這個請求列出了 `get_weather`。\n\n課程裡的模型是模擬器，不是 Claude。它遵守同樣的規則，而且不需要金鑰。',
    ),
    ask: t('Press **Step** to send the request.', '按 **Step** 送出請求。'),
    isDone: hasMessages(2),
    solution: ['step'],
    outcome: t(
      'The response holds a `tool_use` block with an `id`, a `name` and an `input`. It is only a request: nothing has run.',
      '回應裡有一個 `tool_use` 區塊，帶著 `id`、`name` 和 `input`。這只是一個要求，還沒有任何東西被執行。',
    ),
  },
  {
    text: t(
      'The model cannot run your function. Your app runs it, and gets "4 °C, sleet".',
      '模型無法執行你的函式。你的程式執行它之後，得到「4 °C, sleet」。',
    ),
    ask: t(
      'What does your app add to the history before it sends it again?',
      '再次送出歷史紀錄之前，你的程式該加上什麼？',
    ),
    choices: [
      {
        label: t('A user message that says "4 °C, sleet"', '一則內容是「4 °C, sleet」的 user 訊息'),
        play: [say('4 °C, sleet')],
        why: t(
          'Plain text does not answer a call. The API looks for a `tool_result` with the id of the call.',
          '純文字不算回覆呼叫。API 要找的是帶有該呼叫 id 的 `tool_result`。',
        ),
      },
      {
        label: t("A `tool_result` with the call's `id`", '一個帶有該呼叫 `id` 的 `tool_result`'),
        play: [reply((calls) => resultsFor(calls, '4 °C, sleet'))],
      },
      {
        label: t("A `tool_result` with the tool's name as its id", '一個以工具名稱當作 id 的 `tool_result`'),
        play: [say([{ type: 'tool_result', tool_use_id: 'get_weather', content: '4 °C, sleet' }])],
        why: t(
          'One tool can be called many times, so a result names the call, not the tool.',
          '同一個工具可以被呼叫很多次，所以結果對應的是那一次呼叫，而不是工具。',
        ),
      },
    ],
    afterwards: ['send'],
    isDone: isAnswered,
    outcome: t(
      'That is the whole contract: the model asks in a `tool_use`, and you answer in a `tool_result` in the next user message.',
      '整個約定就是這樣：模型用 `tool_use` 提出要求，你在下一則 user 訊息裡用 `tool_result` 回覆。',
    ),
  },
  {
    start: [backTo(2)],
    text: t(
      'The call is waiting again, and this time you are the function. The model never sees your code, only the definition and what you return.',
      '這個呼叫又在等待了，這次由你來扮演函式。模型看不到你的程式碼，只看得到工具定義和你傳回的內容。',
    ),
    ask: t(
      'Type a result that cannot be true, such as "Raining frogs". Press **Use result**, then **Run**.',
      '輸入一個不可能為真的結果，例如「下青蛙雨」。按 **Use result**，再按 **Run**。',
    ),
    isDone: all(isAnswered, repeatsResult),
    solution: [answer({ content: 'Raining frogs' }), 'run'],
    outcome: t(
      'The answer repeats your result. A model may doubt one, but it has no way to check it.',
      '回答照著你給的結果說。模型也許會起疑，卻沒有辦法查證。',
    ),
  },
] satisfies Lesson;
