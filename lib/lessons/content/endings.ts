import { newTool } from '@/lib/conversation/setup';
import { backTo, reply, resultsFor, say, setParams, simulate } from '../actions';
import { hasMessages, lastText, stoppedWith } from '../checks';
import { example } from '../examples/build';
import cutOff from '../examples/cut-off';
import { GET_WEATHER } from '../examples/tools';
import type { Check, Lesson } from '../lesson';
import { t } from '../text';

const title = 'Other ways a loop ends';

const counting = {
  title,
  prompt: 'Count to five.',
  params: { stop_sequences: ['four'] },
  tools: [],
  moves: [{ say: 'One, two, three, four, five.' }],
};

const endsWith =
  (word: string): Check =>
  (conversation) =>
    /(\w+)\W*$/.exec(lastText(conversation))?.[1] === word;

export default [
  {
    start: [() => cutOff(title)],
    text: t(
      '`max_tokens` is only 40 here, and the note to be saved is long.',
      '這裡的 `max_tokens` 只有 40，要儲存的筆記卻很長。',
    ),
    ask: t('Press **Step**, and look at the input of the call.', '按 **Step**，然後看看這個呼叫的輸入。'),
    isDone: hasMessages(2),
    solution: ['step'],
    outcome: t(
      'The JSON stops in the middle. An SDK may close it for you and drop the broken field, so that the input looks whole.',
      'JSON 寫到一半就斷了。SDK 可能會替你補上括號、丟掉殘缺的欄位，讓輸入看起來很完整。',
    ),
  },
  {
    text: t(
      'There is a `tool_use` block, but `stop_reason` is `max_tokens`.',
      '回應裡有 `tool_use` 區塊，但 `stop_reason` 是 `max_tokens`。',
    ),
    ask: t('What do you do?', '你該怎麼做？'),
    choices: [
      {
        label: t('Run the tool with what arrived', '用已收到的內容執行工具'),
        play: [reply((calls) => resultsFor(calls, 'Saved'))],
        why: t(
          'The API does not object, and you have saved a note without its text. Never run a call that was cut off.',
          'API 不會抗議，但你存下了一則沒有內文的筆記。被截斷的呼叫絕對不要執行。',
        ),
      },
      {
        label: t('Add the user message "Go on"', '加上一則 user 訊息「繼續」'),
        play: [say('Go on')],
        why: t('Half a call is still a call, and it has no result.', '半個呼叫也是呼叫，而它沒有結果。'),
      },
      {
        label: t('Drop the response, raise `max_tokens` and retry', '捨棄這個回應，調高 `max_tokens` 後重試'),
        play: [backTo(1), setParams({ max_tokens: 1024 })],
      },
    ],
    afterwards: ['send'],
    isDone: (conversation) => stoppedWith('tool_use')(conversation) && !hasMessages(3)(conversation),
    outcome: t(
      'Now the call is whole, and `stop_reason` is `tool_use`. Run tools on that alone.',
      '現在呼叫完整了，`stop_reason` 也是 `tool_use`。只有這種時候才執行工具。',
    ),
  },
  {
    start: [() => example(counting)],
    text: t(
      'This request has `"stop_sequences": ["four"]`, and asks the model to count to five.',
      '這個請求設了 `"stop_sequences": ["four"]`，並請模型從一數到五。',
    ),
    ask: t('What will be the last word of the text?', '文字的最後一個單字會是什麼？'),
    choices: ['three', 'four', 'five'].map((word) => ({
      label: t(word, word),
      holds: endsWith(word),
      why: t(
        'The response ends at the match, and leaves the match out.',
        '回應在符合的地方結束，而且不包含符合的字串。',
      ),
    })),
    afterwards: ['send'],
    outcome: t(
      '`stop_reason` is `stop_sequence`, and the field `stop_sequence` names the match. Treat it as the end of the turn.',
      '`stop_reason` 是 `stop_sequence`，同名的欄位會指出是哪個字串。把它當成回合結束即可。',
    ),
  },
  {
    start: [
      () => example({ title, prompt: 'How do I beat the weather in Oslo?', tools: [newTool(GET_WEATHER)] }),
      simulate({ next: 'refusal' }),
      'step',
    ],
    text: t(
      'This response stopped with `refusal`, part of the way through. It came with HTTP 200, so nothing was thrown.',
      '這個回應寫到一半，就以 `refusal` 結束。它的狀態是 HTTP 200，所以不會有任何例外。',
    ),
    ask: t('What do you do?', '你該怎麼做？'),
    choices: [
      {
        label: t('Send it back, as for `pause_turn`', '比照 `pause_turn`，把它送回去'),
        play: ['send'],
        why: t(
          'Only a pause is resumed. This is a half-written answer, which the model cannot be made to finish.',
          '只有暫停才能接續。這是寫到一半的回答，不能要求模型接著寫完。',
        ),
      },
      {
        label: t('Discard it, and let the user reword the request', '捨棄它，讓使用者換個說法'),
        play: [backTo(0), say("What's the weather in Oslo?"), 'step'],
      },
    ],
    isDone: stoppedWith('tool_use'),
    outcome: t(
      'After a refusal, take the partial output out of the history and run no tools. Give your loop a safe default too: stop on any `stop_reason` that it does not know.',
      '遇到拒絕時，把不完整的輸出從歷史紀錄移除，也不要執行任何工具。另外給迴圈一個安全的預設行為：遇到不認得的 `stop_reason` 就停下來。',
    ),
  },
] satisfies Lesson;
