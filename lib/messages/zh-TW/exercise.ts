import type { Translated } from '../catalogue';
import type english from '../en/exercise';

export default {
  make: '製作練習',
  about:
    '這堂課會用模擬器重演這個分支，有筆記的每一輪各成一個步驟。你可以在這裡或自己的編輯器裡改寫。金鑰會移除，其餘的訊息與結果都照原樣保留，發給別人之前請先讀一遍。',
  making: '正在撰寫課程，並從頭試跑一遍…',
  file: '課程檔案',
  play: '開始練習',
  download: '下載',
} satisfies Translated<typeof english>;
