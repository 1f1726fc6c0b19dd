import t from '@/lib/messages/en/findings';
import { asObject } from '@/lib/protocol/json';
import { isCustomTool } from '@/lib/protocol/tools';
import { tool } from '../examples';
import { apiPath, claimName } from '../phrases';
import { memoByRequest, nameOf } from '../request';
import type { Rule } from '../rule';
import { renameTool } from '../tool-uses';

const NAME = /^[a-zA-Z0-9_-]{1,128}$/;

export const toolName: Rule = {
  id: 'tool-name',
  severity: 'error',
  get summary() {
    return t.toolNameSummary;
  },
  get cause() {
    return t.toolNameCause;
  },
  wording: [
    'name: String should match pattern',
    "String should match pattern '^[a-zA-Z0-9_-]{1,",
    'name: String should have at most',
  ],
  example: { tools: [tool({ name: 'weather.get' })] },

  tool(definition, path) {
    const { name } = asObject(definition);
    if (!isCustomTool(definition) || typeof name !== 'string' || NAME.test(name)) return undefined;
    return {
      path: [...path, 'name'],
      message: t.badName({ name, pattern: NAME.source }),
      apiError: `${apiPath(path, 'custom', 'name')}: String should match pattern '${NAME.source}'`,
      fix: (request) => renameTool(request, path, legalNames(request).get(name) ?? name),
    };
  },
};

/** All bad names are given out in order, so that fixes applied together do not collide. */
const legalNames = memoByRequest(({ tools }) => {
  const taken = new Set(tools.map(nameOf));
  const bad = [...taken].filter((name) => !NAME.test(name));
  return new Map(bad.map((name) => [name, claimName(name, /[^\w-]+/g, 128, taken)]));
});
