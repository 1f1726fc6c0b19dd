import type { Translated } from '../catalogue';
import type english from '../en/notes';

export default {
  note: '筆記',
  add: '新增筆記',
  addToRequest: '為第 {iteration} 輪的請求新增筆記',
  placeholder: '用 Markdown 寫筆記。模型不會看到它。',
  done: '完成',
  edit: '編輯筆記',
  delete: '刪除筆記',
  deleted: '已刪除筆記。',
  nothingToPinTo: '還沒有可以加上筆記的區塊或請求。',
  noRequest: '這則訊息之後還沒有請求。',
  none: '還沒有筆記。選取一個區塊，再按 A 就能寫一則。',
  noneHere: '這個分支沒有筆記。',
  all: '{count} 則筆記',
  next: '下一則筆記',
  previous: '上一則筆記',
  request: '請求',
  failedRequest: '失敗的請求',
} satisfies Translated<typeof english>;
