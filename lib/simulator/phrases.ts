import { listed } from './words';

const ENGLISH = {
  calling: (tools: readonly string[], subjects: readonly string[], isLater: boolean): string =>
    `${isLater ? "Next I'll" : "I'll"} call ${inCode(tools)}${subjects.length > 0 ? ` for ${listed(subjects)}` : ''}.`,
  guessed: (parameters: readonly string[]): string =>
    ` Nothing so far gives ${inCode(parameters)}, so that is a guess.`,
  retrying: (tools: readonly string[]): string => `${inCode(tools)} returned an error, so I'll try again.`,
  waiting: (tools: readonly string[]): string => `I'll wait for ${inCode(tools)} to finish.`,
  searching: "I'll look for a tool that fits.",
  found: "Here's what came back:",
  failed: "I couldn't finish this. Here's what came back:",
  ruledOut: (tool: string, condition: string): string =>
    `I left out a call to \`${tool}\`, going by the results and your words “${condition}”.`,
  error: 'failed with',
  running: 'still running',
  empty: 'an empty result',
  welcome: "You're welcome.",
  who: "I'm Loopstep's simulator, not Claude, so I know only what tools tell me.",
  noTools: 'This request gives me none to call.',
  noMatch: (tools: readonly string[]): string =>
    `Nothing in your message points to a tool. Mine include ${inCode(tools)}: name one, or use words from its description.`,
};

export type Phrases = typeof ENGLISH;

const CHINESE: Phrases = {
  calling: (tools, subjects, isLater) =>
    `${isLater ? '接著' : ''}我會呼叫 ${inCode(tools, 'zh-TW')}${subjects.length > 0 ? `（${listed(subjects, 'zh-TW')}）` : ''}。`,
  guessed: (parameters) => `目前的內容沒有提到 ${inCode(parameters, 'zh-TW')}，所以這是我猜的。`,
  retrying: (tools) => `${inCode(tools, 'zh-TW')} 傳回錯誤，我再試一次。`,
  waiting: (tools) => `我會等 ${inCode(tools, 'zh-TW')} 執行完畢。`,
  searching: '我先找找合適的工具。',
  found: '以下是工具傳回的結果：',
  failed: '這件事沒能完成。以下是工具傳回的結果：',
  ruledOut: (tool, condition) => `依照結果和你說的「${condition}」，我略過了一次 \`${tool}\` 呼叫。`,
  error: '發生錯誤',
  running: '仍在執行',
  empty: '空的結果',
  welcome: '不客氣。',
  who: '我是 Loopstep 的模擬器，不是 Claude，只知道工具告訴我的事。',
  noTools: '這個請求沒有可以呼叫的工具。',
  noMatch: (tools) =>
    `你的訊息沒有指向任何工具。我的工具包括 ${inCode(tools, 'zh-TW')}：請指名其中一個，或使用它說明裡的字詞。`,
};

export function inCode(names: readonly string[], locale?: string): string {
  return listed(
    names.map((name) => `\`${name}\``),
    locale,
  );
}

/** The simulator answers Chinese in Chinese, and everything else in English. */
export function phrasesFor(prompt: string): Phrases {
  return /\p{sc=Han}/u.test(prompt) && !/\p{sc=Hiragana}/u.test(prompt) ? CHINESE : ENGLISH;
}
