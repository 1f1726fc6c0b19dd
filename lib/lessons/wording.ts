import { t } from './text';

/** The words around the lessons. */
export const WORDING = {
  lessons: t('Lessons', '課程'),
  heading: t('Learn tool use by doing it', '動手學會工具使用'),
  introduction: t(
    'In half an hour, learn to write a correct loop and to read a broken one. Each lesson runs in the real workbench, on a simulator, so you need no key. Wrong moves are welcome: they get the error that the API would give.',
    '花半小時，學會寫出正確的迴圈，也看懂壞掉的迴圈。每一課都在真正的工作台裡、用模擬器進行，不需要金鑰。儘管犯錯：你會看到 API 會給的那個錯誤。',
  ),
  workbench: t('Workbench', '工作台'),
  language: t('Language', '語言'),
  guide: t('Lesson guide', '課程指引'),
  begin: t('Start', '開始'),
  resume: t('Continue', '繼續'),
  done: t('Done', '已完成'),
  step: t('Step', '步驟'),
  right: t('Right', '答對了'),
  wrong: t('Not quite', '不太對'),
  astray: t(
    'The conversation has gone another way than this step describes. Start this step again.',
    '對話的走向和這一步描述的不同了。請重來這一步。',
  ),
  next: t('Next', '下一步'),
  nextLesson: t('Next lesson', '下一課'),
  finished: t('Lesson complete', '本課完成'),
  allLessons: t('All lessons', '所有課程'),
  showMe: t('Show me', '示範給我看'),
  retryStep: t('Start this step again', '重來這一步'),
  restart: t('Restart lesson', '重新開始本課'),
  carry: t('Keep in the workbench', '帶到工作台'),
  loopCode: t('A tool-use loop in TypeScript', '以 TypeScript 寫成的工具使用迴圈'),
  estimated: t('Estimated by the simulator, at list prices', '由模擬器估算，依牌價計'),
  branch: t('Branch', '分支'),
  requests: t('Requests', '請求數'),
  cost: t('Cost', '費用'),
};
