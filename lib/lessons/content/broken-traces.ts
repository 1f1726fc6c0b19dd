import { forkWithMessages } from '@/lib/conversation/branches';
import { newTool } from '@/lib/conversation/setup';
import { textBlock } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { SIMULATED } from '@/lib/protocol/simulated';
import { lastResponse } from '../checks';
import { trace, webSearch } from '../examples/build';
import { GET_WEATHER } from '../examples/tools';
import type { Check, Choice, Lesson, Question } from '../lesson';
import { t, type Text } from '../text';

const user = (...content: Json[]): Json => ({ role: 'user', content });
const assistant = (...content: Json[]): Json => ({ role: 'assistant', content });

const ASK = user(textBlock("What's the weather in Oslo?"));
const INTENT = textBlock("I'll check.");
const CALL = assistant(INTENT, {
  type: 'tool_use',
  id: 'toolu_01A',
  name: 'get_weather',
  input: { city: 'Oslo' },
});
const RESULT: JsonObject = { type: 'tool_result', tool_use_id: 'toolu_01A', content: '4 °C, sleet' };
const CANCELLED = { ...RESULT, is_error: true, content: 'Cancelled by the user.' };
const CHANGE_OF_MIND = textBlock("Never mind. What's the weather in Rome?");
const ANSWER = assistant(textBlock('It is 4 °C with sleet.'));
const FOLLOW_UP = user(textBlock("What's the weather in Rome?"));
const WEATHER = { celsius: 4, sky: 'sleet' };

const SEARCH = {
  type: 'server_tool_use',
  id: 'srvtoolu_01B',
  name: 'web_search',
  input: { query: 'Oslo weather' },
};
const FOUND = {
  type: 'web_search_tool_result',
  tool_use_id: SEARCH.id,
  content: [
    {
      type: 'web_search_result',
      url: 'https://example.com/oslo',
      title: 'Sleet in Oslo (simulated)',
      encrypted_content: `${SIMULATED}_0`,
    },
  ],
};
const SEARCHED = assistant(SEARCH, FOUND, textBlock('There is sleet in Oslo.'));
const SEARCH_RESULT = { ...RESULT, tool_use_id: SEARCH.id };
const THANKS = textBlock('Thanks!');

const isAccepted: Check = (conversation) => lastResponse(conversation) !== undefined;

interface Case {
  readonly messages: readonly Json[];
  readonly text: Text;
  readonly choices: readonly Choice[];
  readonly outcome: Text;
}

/** Only a choice passes. In the workbench, any history that the API accepts would do, with no fault found. */
function diagnose({ messages, choices, ...parts }: Case): Question {
  const tools = [newTool(GET_WEATHER), webSearch()];
  return {
    start: [() => trace({ title: 'A broken trace', tools }, messages), 'send'],
    ask: t('Find the fault. Which change mends it?', '找出問題所在。哪一項修改能修好它？'),
    afterwards: ['send'],
    choices: choices.map((choice) => ({ ...choice, holds: isAccepted })),
    ...parts,
  };
}

function repair(label: Text, messages: readonly Json[], why?: Text): Choice {
  return { label, play: [(conversation) => forkWithMessages(conversation, messages, 'repair')], why };
}

export default [
  diagnose({
    messages: [ASK, CALL, user(CHANGE_OF_MIND)],
    text: t(
      'Each of these requests got a 400. The first report: "I pressed Escape and asked something else. Now every message fails."',
      '以下每個請求都收到了 400。第一份回報：「我按了 Esc，改問別的事，結果之後每則訊息都失敗。」',
    ),
    choices: [
      {
        label: t('Retry the request', '重試這個請求'),
        why: t(
          'The fault is in the history, so it is sent again each time.',
          '問題出在歷史紀錄裡，所以每次重試都會再送一遍。',
        ),
      },
      repair(
        t('Add a "Cancelled" result after the new question', '在新問題後面補上「已取消」的結果'),
        [ASK, CALL, user(CHANGE_OF_MIND, CANCELLED)],
        t(
          'The right block in the wrong place: results come first.',
          '區塊對了，位置不對：結果必須放在最前面。',
        ),
      ),
      repair(t('Add a "Cancelled" result before the new question', '在新問題前面補上「已取消」的結果'), [
        ASK,
        CALL,
        user(CANCELLED, CHANGE_OF_MIND),
      ]),
    ],
    outcome: t(
      '**An interrupt.** The call was saved and its result never was. When you cancel a tool, answer its call with an error.',
      '**中斷。** 呼叫存下來了，結果卻沒有。取消工具時，要用錯誤結果回覆那個呼叫。',
    ),
  }),
  diagnose({
    messages: [user(RESULT), ANSWER, FOLLOW_UP],
    text: t(
      '"It works in short chats, and fails at random in long ones."',
      '「對話短的時候沒事，一長就會不定時失敗。」',
    ),
    choices: [
      repair(t("Start the history at the user's last question", '讓歷史紀錄從使用者最後一個問題開始'), [
        FOLLOW_UP,
      ]),
      repair(
        t('Put the first question back in front', '把第一個問題放回最前面'),
        [ASK, user(RESULT), ANSWER, FOLLOW_UP],
        t('The result still answers a call that is not there.', '這個結果回覆的呼叫仍然不存在。'),
      ),
    ],
    outcome: t(
      '**Trimmed history.** Keeping the last few messages cut between a call and its result. Cut only before a user message that holds no results.',
      '**歷史紀錄被裁切。** 只保留最後幾則訊息時，剛好切在呼叫和結果之間。只能切在不含結果的 user 訊息之前。',
    ),
  }),
  diagnose({
    messages: [ASK, SEARCHED, user(SEARCH_RESULT, THANKS)],
    text: t(
      '"Our loop was fine until we turned on web search."',
      '「我們的迴圈本來好好的，開了網路搜尋之後就壞了。」',
    ),
    choices: [
      repair(
        t('Remove the `web_search_tool_result`', '移除 `web_search_tool_result`'),
        [ASK, assistant(SEARCH, textBlock('There is sleet in Oslo.')), user(SEARCH_RESULT, THANKS)],
        t(
          'That was the real result, and yours cannot take its place.',
          '那才是真正的結果，你的結果取代不了它。',
        ),
      ),
      repair(t('Remove the `tool_result`', '移除 `tool_result`'), [ASK, SEARCHED, user(THANKS)]),
    ],
    outcome: t(
      '**A result for a server call.** The loop answered every block with an `id`. Answer only those of type `tool_use`.',
      '**替伺服器的呼叫送了結果。** 迴圈回覆了每個帶 `id` 的區塊。只該回覆型別是 `tool_use` 的區塊。',
    ),
  }),
  diagnose({
    messages: [ASK, assistant(INTENT), user(RESULT)],
    text: t(
      '"It says that the id is unexpected, but I copied it from the response."',
      '「它說 id 不在預期之中，但我明明是從回應裡複製的。」',
    ),
    choices: [
      repair(
        t('Send the result with the role `tool`', '改用 `tool` 角色送出結果'),
        [ASK, assistant(INTENT), { role: 'tool', content: [RESULT] }],
        t(
          'That role belongs to another API. Here results go in a user message.',
          '那是別家 API 的角色。在這裡，結果要放在 user 訊息裡。',
        ),
      ),
      repair(t("Append the response's whole `content`", '把回應的整個 `content` 加進歷史紀錄'), [
        ASK,
        CALL,
        user(RESULT),
      ]),
    ],
    outcome: t(
      '**Only the text was kept.** The app saved what it showed on screen, and lost the call. Append `content` unchanged.',
      '**只留下了文字。** 程式只存了畫面上顯示的內容，把呼叫弄丟了。`content` 要原封不動地加入。',
    ),
  }),
  diagnose({
    messages: [ASK, CALL, user(RESULT), user(RESULT)],
    text: t('"It happens only after a 529, when we retry."', '「只有在收到 529、重試之後才會發生。」'),
    choices: [
      repair(t('Remove the last message', '移除最後一則訊息'), [ASK, CALL, user(RESULT)]),
      repair(
        t('Merge the last two messages', '合併最後兩則訊息'),
        [ASK, CALL, user(RESULT, RESULT)],
        t(
          'The API merges them anyway. One call still has two results.',
          'API 本來就會合併它們。同一個呼叫還是有兩個結果。',
        ),
      ),
    ],
    outcome: t(
      '**A result sent twice.** The retry repeated the append as well as the request. Retry only the request.',
      '**結果送了兩次。** 重試時不只重送請求，連附加結果的動作也重做了。只該重試請求本身。',
    ),
  }),
  diagnose({
    messages: [ASK, CALL, user({ ...RESULT, content: WEATHER })],
    text: t(
      '"The ids match and the order is right. It fails only for tools that return data."',
      '「id 對得上，順序也沒錯。只有傳回資料的工具會失敗。」',
    ),
    choices: [
      repair(
        t('Wrap the object in a list', '把物件包進陣列'),
        [ASK, CALL, user({ ...RESULT, content: [WEATHER] })],
        t(
          'A list must hold content blocks, and this object is not one.',
          '陣列裡必須是內容區塊，而這個物件不是。',
        ),
      ),
      repair(t('Turn the object into a JSON string', '把物件轉成 JSON 字串'), [
        ASK,
        CALL,
        user({ ...RESULT, content: JSON.stringify(WEATHER) }),
      ]),
    ],
    outcome: t(
      '**An object as content.** A result is a string or a list of blocks. Next time a trace of your own fails, open it in the workbench: Problems points at the block.',
      '**把物件當成內容。** 結果只能是字串或區塊陣列。下次你自己的紀錄出錯時，在工作台開啟它，Problems 會指出是哪個區塊。',
    ),
  }),
] satisfies Lesson;
