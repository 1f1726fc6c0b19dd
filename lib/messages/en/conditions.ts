import { messages } from '../catalogue';

export default messages('conditions', {
  and: 'and',
  'test:is': 'is',
  'test:is-not': 'is not',
  'test:contains': 'contains',
  'test:starts-with': 'starts with',
  'test:above': '>',
  'test:below': '<',
  'test:present': 'is given',
  'test:absent': 'is missing',
  wholeInput: 'input',
});
