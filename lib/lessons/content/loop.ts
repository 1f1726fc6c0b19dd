import { newTool } from '@/lib/conversation/setup';
import { say } from '../actions';
import { all, hasMessages, resultsIn, stoppedWith } from '../checks';
import { example } from '../examples/build';
import { GET_WEATHER, WEATHER, WEATHER_MOCK } from '../examples/tools';
import type { Lesson } from '../lesson';
import { code, t } from '../text';

const scene = {
  title: 'The loop',
  prompt: 'Check the weather in Paris. If it is raining, check Tokyo too.',
  tools: [newTool(GET_WEATHER, WEATHER_MOCK)],
  moves: [
    { calls: [{ name: 'get_weather', input: { city: 'Paris' }, returns: WEATHER.Paris }] },
    {
      say: 'It is raining in Paris.',
      calls: [{ name: 'get_weather', input: { city: 'Tokyo' }, returns: WEATHER.Tokyo }],
    },
    { say: 'Paris has rain at 9 °C. Tokyo is clear at 14 °C.' },
  ],
};

export default [
  {
    start: [() => example(scene)],
    text: t(
      'One question can take many calls, so your app loops. The lit lines are the ones that the next Step runs. A mock answers the tool here.',
      '一個問題可能需要好幾次呼叫，所以你的程式得跑迴圈。亮起的幾行就是下一次 Step 會執行的部分。這裡的工具由 mock 回覆。',
    ),
    aid: 'loop-code',
    ask: t('Press **Step** twice, and watch the lines.', '按兩次 **Step**，留意亮起的程式碼。'),
    isDone: hasMessages(3),
    solution: ['step', 'step'],
    outcome: t(
      'The history grew by two messages: the response, unchanged, and your results. The API remembers nothing, so all of it is sent again.',
      '歷史紀錄多了兩則訊息：原封不動的回應，以及你的結果。API 什麼都不記得，所以每次都要整份重送。',
    ),
  },
  {
    text: t('Read the prompt, and the result that came back for Paris.', '看看提示詞，以及巴黎的查詢結果。'),
    aid: 'loop-code',
    ask: t('What will the next `stop_reason` be?', '下一個 `stop_reason` 會是什麼？'),
    choices: [
      {
        label: code('end_turn'),
        holds: stoppedWith('end_turn'),
        why: t('It is raining, so the model needs Tokyo too.', '巴黎在下雨，所以模型還需要東京的天氣。'),
      },
      { label: code('tool_use'), holds: stoppedWith('tool_use') },
    ],
    afterwards: ['send'],
    outcome: t(
      'A result can lead to another call. You cannot know in advance how many rounds there will be, so set a limit.',
      '一個結果可能引出下一個呼叫。你無法事先知道要跑幾輪，所以要設上限。',
    ),
  },
  {
    text: t('This response holds some text as well as a call.', '這個回應除了呼叫之外，還有一段文字。'),
    aid: 'loop-code',
    ask: t('What should the loop do with it?', '迴圈該怎麼處理它？'),
    choices: [
      {
        label: t(
          'Show the text as the answer, and wait for the user',
          '把文字當成答案顯示出來，等使用者發言',
        ),
        play: [say('Thanks!'), 'send'],
        why: t(
          'The call was left unanswered, and every later request now fails. Text does not mean that the turn is over.',
          '呼叫沒有得到回覆，之後的每個請求都會失敗。有文字不代表回合已經結束。',
        ),
      },
      { label: t('Go by `stop_reason`, and run the tool', '依 `stop_reason` 判斷，執行工具'), play: ['run'] },
    ],
    isDone: all(stoppedWith('end_turn'), (conversation) => resultsIn(conversation).length >= 2),
    outcome: t(
      '`stop_reason` alone says what comes next. Here it ended with `end_turn`, and the loop left.',
      '下一步該做什麼，只看 `stop_reason`。這次它最後是 `end_turn`，迴圈就此結束。',
    ),
  },
] satisfies Lesson;
