import { newTool } from '@/lib/conversation/setup';
import { asObject } from '@/lib/protocol/json';
import { answer, reply, resultsFor, say } from '../actions';
import { all, callsIn, resultsIn, stoppedWith } from '../checks';
import { example } from '../examples/build';
import { GET_WEATHER } from '../examples/tools';
import type { Change, Check, Lesson } from '../lesson';
import { t } from '../text';

const scene = {
  title: 'Errors and recovery',
  prompt: "What's the weather in Olso?",
  tools: [newTool(GET_WEATHER)],
};

const failWith = (content: string): Change =>
  reply((calls) =>
    calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, is_error: true, content })),
  );

const lastResultFailed: Check = (conversation) => resultsIn(conversation).at(-1)?.block.is_error === true;

export default [
  {
    start: [() => example(scene), 'step'],
    text: t(
      'The model has called `get_weather`, and your function has thrown: the weather service timed out.',
      '模型呼叫了 `get_weather`，你的函式卻丟出例外：氣象服務逾時了。',
    ),
    ask: t('What do you send?', '你該送出什麼？'),
    choices: [
      {
        label: t('No result, just the text "It failed"', '不給結果，只送一句「失敗了」'),
        play: [say('It failed')],
        why: t('A call that failed still needs its result.', '失敗的呼叫一樣需要結果。'),
      },
      {
        label: t('An empty result', '一個空的結果'),
        play: [reply((calls) => resultsFor(calls, ''))],
        why: t(
          'Accepted, and worse than a 400: the model takes it that the call worked and found nothing.',
          '請求會被接受，但這比 400 更糟：模型會以為呼叫成功，只是什麼都沒查到。',
        ),
      },
      {
        label: t('`is_error: true`, with no message', '`is_error: true`，不附訊息'),
        play: [failWith('')],
        why: t('An error has to say something.', '錯誤一定要有內容。'),
      },
      {
        label: t(
          '`is_error: true`, with "Timed out. Try again."',
          '`is_error: true`，附上「Timed out. Try again.」',
        ),
        play: [failWith('Timed out. Try again.')],
      },
    ],
    afterwards: ['send'],
    isDone: all(lastResultFailed, stoppedWith('tool_use')),
    outcome: t(
      'An error is a result like any other. The model read it and tried again.',
      '錯誤也是一種結果。模型讀了之後，又試了一次。',
    ),
  },
  {
    text: t(
      'The service is back, but it knows no "Olso": the user mistyped. The model is the one who reads your error, so write it to be acted on.',
      '服務恢復了，但它查不到「Olso」，原來是使用者打錯字。讀錯誤訊息的是模型，所以要寫得讓它知道怎麼做。',
    ),
    ask: t(
      'Answer `Unknown city. Did you mean "Oslo"?` and tick `is_error`. Press **Use result**, then **Run**.',
      '回覆 `Unknown city. Did you mean "Oslo"?` 並勾選 `is_error`。按 **Use result**，再按 **Run**。',
    ),
    isDone: (conversation) =>
      callsIn(conversation).some(({ block }) => asObject(block.input).city !== 'Olso'),
    misses: [
      {
        when: all(stoppedWith('end_turn'), lastResultFailed),
        why: t(
          'The model gave up: it found nothing in the error to send instead. Start this step again.',
          '模型放棄了：它從錯誤訊息裡看不出該改送什麼。請重來這一步。',
        ),
      },
      {
        when: stoppedWith('end_turn'),
        why: t(
          'Without `is_error`, nothing marks your message as a failure, and the simulator took it for the weather. Start this step again.',
          '沒有 `is_error`，就沒有任何標記指出這是失敗，模擬器把它當成天氣資料了。請重來這一步。',
        ),
      },
    ],
    solution: [answer({ content: 'Unknown city. Did you mean "Oslo"?', isError: true }), 'run'],
    outcome: t(
      'The model corrected its own input. Say what went wrong and what would work, and leave the stack trace in your log.',
      '模型自己修正了輸入。說清楚哪裡錯、怎樣才對；堆疊追蹤留在你的記錄檔裡就好。',
    ),
  },
] satisfies Lesson;
