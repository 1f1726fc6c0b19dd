import { textBlock } from '@/lib/protocol/blocks';
import { reply, resultsFor } from '../actions';
import { resultsIn, stoppedWith } from '../checks';
import mixedTurn from '../examples/mixed-turn';
import type { Check, Lesson } from '../lesson';
import { code, t } from '../text';

const searchResultIn =
  (messageIndex: number): Check =>
  (conversation) =>
    resultsIn(conversation).some(({ side, owner }) => side === 'server' && owner.index === messageIndex);

export default [
  {
    start: [() => mixedTurn('The mixed turn')],
    text: t(
      "The model is about to call your `get_weather` and the server's `web_search` at once.",
      '模型即將同時呼叫你的 `get_weather` 和伺服器的 `web_search`。',
    ),
    ask: t('What will have run when the response arrives?', '回應送達時，哪些呼叫已經執行了？'),
    choices: [
      {
        label: t('The search, since the server runs it', '搜尋，因為它由伺服器執行'),
        holds: searchResultIn(1),
        why: t(
          'Look for its result: there is none. The server holds its call until yours is answered.',
          '找找它的結果：並沒有。伺服器會等你的呼叫得到回覆，才執行它的。',
        ),
      },
      { label: t('Neither', '都還沒執行'), holds: (conversation) => resultsIn(conversation).length === 0 },
    ],
    afterwards: ['send'],
    outcome: t(
      'This is a mixed turn. The `stop_reason` is a plain `tool_use`, and the only sign is a `server_tool_use` without a result.',
      '這就是混合回合。`stop_reason` 只是一般的 `tool_use`，唯一的線索是那個沒有結果的 `server_tool_use`。',
    ),
  },
  {
    text: t('Two calls are open, and one of them is yours.', '有兩個呼叫尚未完成，其中一個是你的。'),
    ask: t('What goes in the next user message?', '下一則 user 訊息該放什麼？'),
    choices: [
      {
        label: t('A result for each call', '每個呼叫各一個結果'),
        play: [reply((calls) => resultsFor(calls, 'Rain')), 'send'],
        why: t('The search is not yours to answer.', '搜尋不該由你回覆。'),
      },
      { label: t('The weather result, and nothing else', '只放天氣的結果'), play: ['run'] },
      {
        label: t('The weather result, then "Now search"', '天氣的結果，再加一句「現在去搜尋」'),
        play: [reply((calls) => [...resultsFor(calls.slice(0, 1), 'Rain'), textBlock('Now search')]), 'send'],
        why: t(
          'Text after results is usually fine. Here it closes the turn before the search has run.',
          '在結果後面加文字通常沒問題，但在這裡，它會讓回合在搜尋執行之前就結束。',
        ),
      },
    ],
    isDone: stoppedWith('end_turn'),
    outcome: t(
      'Your results only, with the same `tools`. Then the server ran its call.',
      '只送你的結果，`tools` 維持不變。接著伺服器就執行了它的呼叫。',
    ),
  },
  {
    text: t('The search was called in `messages.1`.', '搜尋是在 `messages.1` 被呼叫的。'),
    ask: t('Which message holds its result?', '它的結果在哪一則訊息裡？'),
    choices: [1, 2, 3].map((index) => ({
      label: code(`messages.${index}`),
      holds: searchResultIn(index),
      why: t('Look for the `web_search_tool_result` block.', '找找 `web_search_tool_result` 區塊。'),
    })),
    outcome: t(
      'It opens the next response, two messages after its call. Pair calls and results by id, never by position.',
      '它在下一個回應的開頭，比呼叫晚了兩則訊息。呼叫和結果要靠 id 配對，不要靠位置。',
    ),
  },
] satisfies Lesson;
