import { newTool } from '@/lib/conversation/setup';
import { reply, resultsFor, say, setTools } from '../actions';
import { all, called, hasMessages, stoppedWith } from '../checks';
import { definition, example } from '../examples/build';
import serverTool from '../examples/server-tool';
import type { Lesson } from '../lesson';
import { code, t } from '../text';

const title = 'Where tools run';
const BASH = { type: 'bash_20250124', name: 'bash' };
const prompt = 'Run `ls` in the shell.';

export default [
  {
    start: [() => serverTool(title)],
    text: t(
      'So far every tool was **user-defined**: you wrote the schema, and you ran it. `web_search` is a **server** tool. You only list it.',
      '到目前為止的工具都是**自訂工具**：schema 由你寫，也由你執行。`web_search` 則是**伺服器工具**，你只要把它列出來。',
    ),
    ask: t('The model needs a search. How will the response stop?', '模型需要搜尋。這個回應會怎麼結束？'),
    choices: [
      {
        label: t('`tool_use`, for your app to search', '`tool_use`，等你的程式去搜尋'),
        holds: stoppedWith('tool_use'),
        why: t(
          'Look at the response: the search and its result are both in it.',
          '看看回應：搜尋和它的結果都已經在裡面了。',
        ),
      },
      { label: t('`end_turn`, with the answer', '`end_turn`，直接給出答案'), holds: stoppedWith('end_turn') },
    ],
    afterwards: ['send'],
    outcome: t(
      "Anthropic's servers ran the `server_tool_use` and gave the model its result, all within one request.",
      'Anthropic 的伺服器執行了 `server_tool_use`，並把結果交給模型，全都在同一個請求裡完成。',
    ),
  },
  {
    text: t(
      'The history holds a call with an id, and the user has more to say.',
      '歷史紀錄裡有一個帶 id 的呼叫，而使用者還有話要說。',
    ),
    ask: t('What goes in the next user message?', '下一則 user 訊息該放什麼？'),
    choices: [
      {
        label: t('A `tool_result` for the search', '給那次搜尋的 `tool_result`'),
        play: [reply((calls) => resultsFor(calls, 'Done'))],
        why: t(
          'A server call never gets a `tool_result`. Answer only blocks whose type is `tool_use`.',
          '伺服器的呼叫永遠不需要 `tool_result`。只回覆型別是 `tool_use` 的區塊。',
        ),
      },
      { label: t("Just the user's words", '只放使用者說的話'), play: [say('Thanks!')] },
    ],
    afterwards: ['send'],
    isDone: all(hasMessages(4), stoppedWith('end_turn')),
    outcome: t(
      'Keep the server blocks in the history as they came, and add nothing to them.',
      '伺服器的區塊原樣留在歷史紀錄裡，不必替它們補任何東西。',
    ),
  },
  {
    start: [() => example({ title, prompt, tools: [] })],
    text: t(
      'The third kind is the **Anthropic-schema** tool: `bash`, the text editor, `memory`, computer and browser use. Anthropic fixes the schema, and the model is trained on it.',
      '第三種是 **Anthropic schema 工具**：`bash`、文字編輯器、`memory`，以及電腦與瀏覽器操作。schema 由 Anthropic 制定，模型也針對它受過訓練。',
    ),
    ask: t('Give the model a shell. Which definition is best?', '給模型一個 shell。哪一種定義最好？'),
    choices: [
      {
        label: t(
          'Your own `run_shell`, with a `command` parameter',
          '自己寫一個 `run_shell`，帶 `command` 參數',
        ),
        play: [setTools(definition('run_shell', 'Run a shell command.', { command: 'The command' }))],
        why: t(
          'It works, but to the model it is a stranger. It has practised with the real `bash`, its output and its errors, and uses that more reliably.',
          '行得通，但對模型來說它是陌生的工具。模型練習過的是正式的 `bash` 及其輸出和錯誤，用起來更可靠。',
        ),
      },
      { label: code('{"type": "bash_20250124", "name": "bash"}'), play: [setTools(BASH)] },
      {
        label: code('{"type": "bash_20250124", "name": "shell"}'),
        play: [setTools({ ...BASH, name: 'shell' })],
        why: t('The name is part of what was trained, so it is fixed.', '名稱也是訓練的一部分，所以不能改。'),
      },
    ],
    afterwards: ['send'],
    isDone: called('anthropic-schema'),
    outcome: t(
      'No description and no schema: the model already knows both.',
      '不用寫說明，也不用寫 schema，模型早就知道了。',
    ),
  },
  {
    start: [() => example({ title, prompt, tools: [newTool(BASH, { kind: 'manual' })] })],
    text: t('Anthropic wrote the schema of `bash`.', '`bash` 的 schema 是 Anthropic 寫的。'),
    ask: t('Who runs the command?', '那麼指令由誰執行？'),
    choices: [
      {
        label: t("Anthropic's servers", 'Anthropic 的伺服器'),
        holds: called('server'),
        why: t(
          'The response stopped with `tool_use`, and the call is waiting for you.',
          '回應以 `tool_use` 結束，這個呼叫正在等你。',
        ),
      },
      { label: t('Your app', '你的程式'), holds: stoppedWith('tool_use') },
    ],
    afterwards: ['send'],
    outcome: t(
      'It runs on your machine, so the sandbox is your job too. The block tells you: `tool_use` is yours, `server_tool_use` is theirs.',
      '它在你的機器上執行，所以沙箱也得由你負責。看區塊就知道：`tool_use` 歸你，`server_tool_use` 歸伺服器。',
    ),
  },
] satisfies Lesson;
