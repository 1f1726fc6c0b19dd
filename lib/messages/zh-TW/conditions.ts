import type { Translated } from '../catalogue';
import type english from '../en/conditions';

export default {
  and: '且',
  'test:is': '等於',
  'test:is-not': '不等於',
  'test:contains': '包含',
  'test:starts-with': '開頭是',
  'test:above': '>',
  'test:below': '<',
  'test:present': '有提供',
  'test:absent': '沒有提供',
  wholeInput: '輸入',
} satisfies Translated<typeof english>;
