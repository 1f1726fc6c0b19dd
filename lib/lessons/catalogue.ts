import type { Lesson } from './lesson';

import { t, type Text } from './text';

interface LessonEntry {
  readonly title: Text;
  readonly summary: Text;
  load(): Promise<{ default: Lesson }>;
}

/** In the order in which they are taken. */
export const LESSONS = {
  contract: {
    title: t('The contract', '工具使用的約定'),
    summary: t('The model only asks. Your code runs the tool.', '模型只會提出要求，執行工具的是你的程式。'),
    load: () => import('./content/contract'),
  },
  schemas: {
    title: t('Schemas and descriptions', 'Schema 與說明'),
    summary: t('What makes the model call a tool, and call it right.', '讓模型選對工具、填對參數。'),
    load: () => import('./content/schemas'),
  },
  loop: {
    title: t('The loop', '迴圈'),
    summary: t('A few lines of code that turn on `stop_reason`.', '幾行依 `stop_reason` 分支的程式碼。'),
    load: () => import('./content/loop'),
  },
  parallel: {
    title: t('Parallel calls', '平行呼叫'),
    summary: t('Many calls, one reply.', '多個呼叫，一次回覆。'),
    load: () => import('./content/parallel'),
  },
  errors: {
    title: t('Errors and recovery', '錯誤與復原'),
    summary: t('Tell the model what failed, and what to try.', '告訴模型哪裡失敗，以及該怎麼再試。'),
    load: () => import('./content/errors'),
  },
  'where-tools-run': {
    title: t('Where tools run', '工具在哪裡執行'),
    summary: t(
      'User-defined, Anthropic-schema and server tools.',
      '自訂工具、Anthropic schema 工具與伺服器工具。',
    ),
    load: () => import('./content/where-tools-run'),
  },
  'pause-turn': {
    title: t("The server's own loop", '伺服器自己的迴圈'),
    summary: t('What `pause_turn` asks of you.', '收到 `pause_turn` 時該做什麼。'),
    load: () => import('./content/pause-turn'),
  },
  'mixed-turn': {
    title: t('The mixed turn', '混合回合'),
    summary: t('Your tool and a server tool in one response.', '同一個回應裡，同時有你的工具和伺服器工具。'),
    load: () => import('./content/mixed-turn'),
  },
  endings: {
    title: t('Other ways a loop ends', '迴圈的其他結束方式'),
    summary: t(
      '`max_tokens`, `stop_sequence` and `refusal`.',
      '`max_tokens`、`stop_sequence` 與 `refusal`。',
    ),
    load: () => import('./content/endings'),
  },
  'when-to-use': {
    title: t('When to use a tool', '什麼時候該用工具'),
    summary: t('What a round trip costs, and which kind to choose.', '一次往返的代價，以及該選哪一種工具。'),
    load: () => import('./content/when-to-use'),
  },
  'broken-traces': {
    title: t('Six broken traces', '六段壞掉的紀錄'),
    summary: t('Diagnose the commonest real faults.', '診斷實務上最常見的錯誤。'),
    load: () => import('./content/broken-traces'),
  },
} satisfies Record<string, LessonEntry>;

export type LessonId = keyof typeof LESSONS;

export const lessonPath = (id: LessonId): string => `/learn/${id}/`;

export const LESSON_IDS = Object.keys(LESSONS) as LessonId[];
