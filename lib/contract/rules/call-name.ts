import { set } from '../edits';
import { call, exchange, result } from '../examples';
import { setField } from '../fixes';
import { blockPath } from '../path';
import { apiPath } from '../phrases';
import type { Rule } from '../rule';

const MAX_LENGTH = 200;

export const callName: Rule = {
  id: 'call-name',
  severity: 'error',
  summary: 'A past call’s `name` is 1 to 200 characters, even where the model itself wrote it.',
  cause:
    'The model put a command or its arguments where the name belongs, or a stream’s pieces were joined wrongly. The call is then sent back with every request.',
  wording: ['tool_use.name: String should have at most', 'tool_use.name: String should have at least'],
  example: exchange([call({ name: `get_weather ${'city="Oslo" '.repeat(20)}` })], [result()]),

  call(made) {
    const { name, type } = made.block;
    if (typeof name !== 'string' || (name !== '' && name.length <= MAX_LENGTH)) return undefined;
    const path = blockPath(made, 'name');
    const where = apiPath(blockPath(made), type, 'name');
    if (name === '') {
      const apiError = `${where}: String should have at least 1 character`;
      return {
        path,
        message: 'This call’s name is empty.',
        apiError,
        fix: () => setField(path, 'unknown_tool'),
      };
    }
    const characters = Array.from(name);
    return (
      characters.length > MAX_LENGTH && {
        path,
        message: `This call’s name has ${characters.length} characters. The limit is ${MAX_LENGTH}.`,
        apiError: `${where}: String should have at most ${MAX_LENGTH} characters`,
        explains: ['undeclared-tool'],
        fix: () => ({
          title: `Cut the name to ${MAX_LENGTH} characters`,
          edits: [set(path, characters.slice(0, MAX_LENGTH).join(''))],
          dropped: ['the end of the call’s name'],
        }),
      }
    );
  },
};
