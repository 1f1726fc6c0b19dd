import { textBlock } from '@/lib/protocol/blocks';
import { backTo, reply, resultsFor, setParams } from '../actions';
import { hasCalls, stoppedWith } from '../checks';
import parallel from '../examples/parallel';
import type { Lesson } from '../lesson';
import { t } from '../text';

export default [
  {
    start: [() => parallel('Parallel calls')],
    text: t(
      '`get_weather` takes one city, and the user asks about three. No answer depends on another.',
      '`get_weather` 一次只查一個城市，使用者卻問了三個，而且彼此互不相依。',
    ),
    ask: t('How many `tool_use` blocks will the response hold?', '回應裡會有幾個 `tool_use` 區塊？'),
    choices: [
      {
        label: t('One, with the others in later rounds', '一個，其餘的留到後面幾輪'),
        holds: hasCalls(1),
        why: t(
          'Count them. Code that reads only the first call breaks here.',
          '數數看。只讀第一個呼叫的程式，到這裡就會出錯。',
        ),
      },
      { label: t('Three', '三個'), holds: hasCalls(3) },
    ],
    afterwards: ['send'],
    outcome: t(
      'Each call has its own `id`. You may run them at the same time.',
      '每個呼叫都有自己的 `id`，你可以同時執行它們。',
    ),
  },
  {
    text: t('Three calls are waiting.', '有三個呼叫正在等待。'),
    ask: t('What goes in the next user message?', '下一則 user 訊息該放什麼？'),
    choices: [
      {
        label: t(
          'The first result. The others follow in later requests',
          '第一個結果，其餘的用之後的請求補上',
        ),
        play: [reply((calls) => resultsFor(calls.slice(0, 1), 'Rain'))],
        why: t(
          'Every call must be answered before the model speaks again.',
          '每個呼叫都要先得到回覆，模型才能再次發言。',
        ),
      },
      {
        label: t('"Here you are", then all three results', '先一句「結果如下」，再放三個結果'),
        play: [reply((calls) => [textBlock('Here you are'), ...resultsFor(calls, 'Rain')])],
        why: t('Results come first. Any text goes after them.', '結果必須放在最前面，文字只能接在後面。'),
      },
      {
        label: t('All three results, in the order in which they finished', '三個結果，依完成的先後排列'),
        play: [reply((calls) => resultsFor(calls, 'Rain').reverse())],
      },
    ],
    afterwards: ['send'],
    isDone: stoppedWith('end_turn'),
    outcome: t(
      'One message, every result, results first. Their order does not matter, since ids tie them to the calls.',
      '一則訊息、所有結果、結果在前。順序無所謂，因為結果是靠 id 對應到呼叫的。',
    ),
  },
  {
    start: [backTo(1), setParams({ tool_choice: { type: 'auto', disable_parallel_tool_use: true } })],
    text: t(
      'Where calls must not overlap, set `disable_parallel_tool_use` in `tool_choice`. It is set now.',
      '如果呼叫不能同時進行，可以在 `tool_choice` 裡設定 `disable_parallel_tool_use`。現在已經設好了。',
    ),
    ask: t('What will a run to the end look like?', '一路執行到結束，會是什麼樣子？'),
    choices: [
      { label: t('Three calls, one in each response', '三個呼叫，每個回應各一個'), holds: hasCalls(3) },
      {
        label: t('One call, and the other cities are dropped', '只有一個呼叫，其他城市被捨棄'),
        holds: hasCalls(1),
        why: t(
          'The limit is one call for each response, not for the whole question.',
          '限制的是每個回應最多一個呼叫，而不是整個問題。',
        ),
      },
    ],
    afterwards: ['run'],
    outcome: t('The same answer, for four requests instead of two.', '答案相同，但請求從兩次變成四次。'),
  },
] satisfies Lesson;
