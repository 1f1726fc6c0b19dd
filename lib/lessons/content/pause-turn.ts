import { reply, resultsFor, say, setTools } from '../actions';
import { hasMessages, stoppedWith } from '../checks';
import pauseTurn from '../examples/pause-turn';
import type { Lesson } from '../lesson';
import { t } from '../text';

export default [
  {
    start: [() => pauseTurn("The server's own loop")],
    text: t(
      'With server tools, the API runs a loop of its own inside your request: call, result, call, result. That loop has a limit, ten rounds by default. Here it is three.',
      '使用伺服器工具時，API 會在你的請求裡跑它自己的迴圈：呼叫、結果、呼叫、結果。這個迴圈有上限，預設是十輪，這裡則是三輪。',
    ),
    ask: t(
      'Press **Step**, and look at the last block of the response.',
      '按 **Step**，然後看看回應的最後一個區塊。',
    ),
    isDone: hasMessages(2),
    solution: ['step'],
    outcome: t(
      'It stopped with `pause_turn`. Two searches ran, and the third has no result yet.',
      '它以 `pause_turn` 結束。前兩次搜尋執行完了，第三次還沒有結果。',
    ),
  },
  {
    text: t(
      'The turn is not over, and there is no answer to show yet.',
      '回合還沒結束，也還沒有答案可以顯示。',
    ),
    ask: t('How do you get the rest?', '要怎麼拿到剩下的部分？'),
    choices: [
      {
        label: t('Add the user message "Continue"', '加上一則 user 訊息「繼續」'),
        play: [say('Continue')],
        why: t(
          'A user message closes the turn while its search is still open.',
          'user 訊息會結束這個回合，但裡面的搜尋還沒完成。',
        ),
      },
      {
        label: t('Send a `tool_result` for the open search', '替未完成的搜尋送出 `tool_result`'),
        play: [reply((calls) => resultsFor(calls.slice(-1), 'Continue'))],
        why: t(
          "It is the server's call, and only the server answers it.",
          '那是伺服器的呼叫，只有伺服器能回覆。',
        ),
      },
      {
        label: t('Send the history back, without `tools`', '把歷史紀錄送回去，但拿掉 `tools`'),
        play: [setTools()],
        why: t('The open call still needs its tool.', '未完成的呼叫還需要它的工具。'),
      },
      { label: t('Send the history back as it is', '把歷史紀錄原樣送回去') },
    ],
    afterwards: ['send'],
    isDone: stoppedWith('end_turn'),
    outcome: t(
      'The request ended on an assistant message, and the new response opens with the missing result. A turn can pause again, so count pauses towards the limit of your loop.',
      '這個請求以 assistant 訊息結尾，新的回應一開頭就是缺少的那個結果。回合可能再次暫停，所以暫停也要算進迴圈的上限。',
    ),
  },
] satisfies Lesson;
