import { textOf, typeOf } from '@/lib/protocol/blocks';
import { asString } from '@/lib/protocol/json';
import { assistant, QUESTION } from '../examples';
import { blockPath } from '../path';
import type { CheckedRequest } from '../request';
import type { Site } from '../rounds';
import type { RuleFindings, Rule } from '../rule';
import { callsByName } from '../tool-uses';

/** The markup in which the model makes calls. The API turns it into blocks, so in text it is a call that went astray. */
const MARKUP = /<(?:\w+:)?invoke\s+name="([\w.-]+)"/g;

/** How other models, gateways and flattened histories spell a call. Each captures the tool's name. */
const IMITATIONS = [
  /<(?:tool_name>\s*|function=|(?:tool_use|tool_call|function_call|tool)\s+name=")([\w.-]+)/g,
  /\{[^{}]{0,120}?"(?:name|tool|tool_name)"\s*:\s*"([\w.-]+)"\s*,[^{}]{0,120}?"(?:arguments|input|parameters|args)"\s*:/g,
  /^\[(?:Tool[ _](?:call|use)|Call(?:ing|ed)(?: tool)?):? `?([\w.-]+)/gim,
  /^(?:<tool_(?:call|use)>\s*)?([\w.-]+)\((?:\{|\w+=).*\)\s*(?:<\/tool_\w+>\s*)?(?![^])/gm,
];

const MAY_HOLD_CALL = /[<{[]|\)\s*$/;
const CODE = /```[^]*?```|`[^`\n]*`/g;

export const callAsText: Rule = {
  id: 'call-as-text',
  severity: 'warning',
  summary: 'A call is a `tool_use` block. One that is written out in the text runs nothing.',
  cause:
    'Earlier calls were flattened to text in the history, or the prompt shows calls as text, and the model copies them. Keep calls as blocks, and retry the turn rather than append it.',
  example: {
    messages: [
      QUESTION,
      assistant('<invoke name="get_weather">\n<parameter name="city">Oslo</parameter>\n</invoke>'),
      QUESTION,
    ],
  },

  block: {
    text(site, { calls }) {
      const text = asString(site.block.text);
      if (site.owner.role !== 'assistant' || !MAY_HOLD_CALL.test(text)) return undefined;
      // Markup in a code span is being talked about, as is anything else beside a real call.
      const marked = text.includes('invoke') ? namesIn(text.replace(CODE, ''), MARKUP) : [];
      const imitated = calls.length > 0 ? [] : IMITATIONS.flatMap((form) => namesIn(text, form));
      return marked.length + imitated.length > 0 && ((request) => judge(site, marked, imitated, request));
    },
  },
};

const namesIn = (text: string, form: RegExp): string[] =>
  Array.from(text.matchAll(form), ([, name = '']) => name);

function judge(site: Site, marked: string[], imitated: string[], request: CheckedRequest): RuleFindings {
  const { toolsByName, tools, params, lacksSetup } = request;
  const hasNoTools = tools.length === 0 && !lacksSetup;
  // Some programs ask for calls as text, and parse them.
  if (hasNoTools && textOf(params.system).includes('invoke')) return undefined;
  const name =
    marked[0] ?? imitated.find((other) => toolsByName.has(other) || callsByName(request).has(other));
  return (
    name !== undefined && {
      path: blockPath(site),
      message: `This text holds a call to \`${name}\`. It is not a \`tool_use\` block, so nothing ran.`,
      ...(typeOf(params.tool_choice) === 'none' && {
        cause: 'The prompt asks for a call, and `tool_choice` forbids one.',
      }),
      ...(hasNoTools && {
        cause: 'The prompt or the history speaks of tools, but the request declares none.',
      }),
    }
  );
}
