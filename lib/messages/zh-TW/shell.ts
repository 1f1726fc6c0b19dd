import type { Translated } from '../catalogue';
import type english from '../en/shell';

export default {
  loopControls: '迴圈控制',
  back: '倒退',
  step: '單步',
  run: '執行',
  stop: '停止',
  withShortcut: '{action}（{keys}）',
} satisfies Translated<typeof english>;
