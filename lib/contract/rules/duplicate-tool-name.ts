import { sameJson } from '@/lib/protocol/json';
import { builtInOf } from '@/lib/protocol/tools';
import { tool } from '../examples';
import { dropField, setField } from '../fixes';
import { claimName } from '../phrases';
import { nameOf } from '../request';
import type { Rule } from '../rule';

export const duplicateToolName: Rule = {
  id: 'duplicate-tool-name',
  severity: 'error',
  summary: 'No two tools have the same name.',
  cause: 'Two MCP servers offer the same name, or the tools were registered again on each turn.',
  wording: ['Tool names must be unique', 'tool_name_conflict'],
  example: { tools: [tool(), tool()] },

  request({ tools }) {
    const firsts = new Map<string, number>();
    const taken = new Set(tools.map(nameOf));
    return tools.map((definition, index) => {
      const name = nameOf(definition);
      const first = firsts.get(name);
      if (first === undefined || !name) return void firsts.set(name, index);
      const free = claimName(name, /[^\w-]+/g, 128, taken);
      // Anthropic's tools have fixed names, so it is the custom one that gives way.
      const renamed = [index, first].find((candidate) => !builtInOf(tools[candidate]));
      return {
        path: ['tools', index, 'name'],
        message: `tools.${first} is already named \`${name}\`.`,
        apiError: 'tools: Tool names must be unique.',
        fix: () =>
          renamed === undefined || sameJson(definition, tools[first])
            ? { ...dropField(['tools', index]), title: 'Remove the second definition' }
            : setField(['tools', renamed, 'name'], free),
      };
    });
  },
};
