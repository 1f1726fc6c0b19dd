import type { Translated } from '../catalogue';
import type english from '../en/lesson-links';

export default {
  lessons: '課程',
  lesson: '課程：{title}',
  'title:contract': '工具使用的約定',
  'title:schemas': '結構描述與說明',
  'title:loop': '迴圈',
  'title:parallel': '平行呼叫',
  'title:errors': '錯誤與復原',
  'title:where-tools-run': '工具在哪裡執行',
  'title:pause-turn': '伺服器自己的迴圈',
  'title:mixed-turn': '混合回合',
  'title:endings': '迴圈的其他結束方式',
  'title:when-to-use': '什麼時候該用工具',
  'title:broken-traces': '六段壞掉的紀錄',
} satisfies Translated<typeof english>;
