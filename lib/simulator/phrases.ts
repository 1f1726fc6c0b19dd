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
  error: (text: string): string => `failed with “${text}”`,
  running: 'still running',
  empty: 'an empty result',
  welcome: "You're welcome.",
  who: "I'm Loopstep's simulator, not Claude, so I know only what tools tell me.",
  noTools: 'This request gives me none to call.',
  noMatch: (tools: readonly string[]): string =>
    `Nothing in your message points to a tool. Mine include ${inCode(tools)}: name one, or use words from its description.`,
  beforeStop: 'I am about to write your stop sequence: ',
  beforeRefusal: 'I can start on that, but',
  whyRefused: 'This refusal is simulated. Nothing was wrong with the request.',
  beforeOverflow: 'There is a great deal to go through here, starting with',
  beforeTimeout: 'This is taking a while.',
  summary: 'Simulated summary. The user asked: ',
  searchTitles: (subject: string): string[] => [
    `An overview of ${subject}`,
    `Recent news on ${subject}`,
    `Questions about ${subject}`,
  ],
  simulated: ' (simulated)',
  page: 'This is a simulated page. Nothing was fetched.',
  pageTitle: 'Simulated page',
  output: 'This is simulated output. No code was run.',
  file: 'This is a simulated file.',
  advice: 'This is simulated advice. No model was asked.',
  mcpResult: 'This is a simulated result. No MCP server was contacted.',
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
  error: (text) => `發生錯誤「${text}」`,
  running: '仍在執行',
  empty: '空的結果',
  welcome: '不客氣。',
  who: '我是 Loopstep 的模擬器，不是 Claude，只知道工具告訴我的事。',
  noTools: '這個請求沒有可以呼叫的工具。',
  noMatch: (tools) =>
    `你的訊息沒有指向任何工具。我的工具包括 ${inCode(tools, 'zh-TW')}：請指名其中一個，或使用它說明裡的字詞。`,
  beforeStop: '我接下來要寫出你的停止序列：',
  beforeRefusal: '我可以開始處理，不過',
  whyRefused: '這次拒絕是模擬的，請求本身沒有問題。',
  beforeOverflow: '這裡要處理的內容很多，首先是',
  beforeTimeout: '這需要一點時間。',
  summary: '模擬的摘要。使用者問的是：',
  searchTitles: (subject) => [`${subject}：概覽`, `${subject}：最新消息`, `${subject}：常見問題`],
  simulated: '（模擬）',
  page: '這是模擬的網頁，沒有擷取任何內容。',
  pageTitle: '模擬的網頁',
  output: '這是模擬的輸出，沒有執行任何程式碼。',
  file: '這是模擬的檔案。',
  advice: '這是模擬的建議，沒有詢問任何模型。',
  mcpResult: '這是模擬的結果，沒有連線到任何 MCP 伺服器。',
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
