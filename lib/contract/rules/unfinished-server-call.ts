import t from '@/lib/messages/en/findings';
import { serverResultType } from '@/lib/protocol/blocks';
import type { Call } from '@/lib/protocol/pairing';
import { builtInOf, isCallTo, isCustomTool } from '@/lib/protocol/tools';
import { exchange, serverCall, WEB_SEARCH } from '../examples';
import { serverMismatches } from '../mismatches';
import { blockPath } from '../path';
import { dropBlocks, strayResultOf, unfinishedError } from '../results';
import type { RuleFinding, Rule } from '../rule';

export const unfinishedServerCall: Rule = {
  id: 'unfinished-server-call',
  severity: 'error',
  get summary() {
    return t.unfinishedSummary;
  },
  get cause() {
    return t.unfinishedCause;
  },
  wording: ['was found without a corresponding', 'tool was provided'],
  example: { tools: [WEB_SEARCH], ...exchange([serverCall()], ['Please continue.']) },

  round: (round) =>
    round.stranded.length > 0 &&
    ((request) => {
      const mismatched = new Set(serverMismatches(round, request).map(({ call }) => call));
      return round.stranded
        .filter((call) => !strayResultOf(call, request.pairing) && !mismatched.has(call))
        .map((call) => ({
          ...dropping(call),
          message: t.serverCallStranded({ name: call.name, id: call.id, type: serverResultType(call.block) }),
          apiError: unfinishedError(call),
        }));
    }),

  request({ rounds, offered, lacksSetup, params }) {
    const round = rounds.at(-1);
    const mayRunAnything = offered.some((tool) => !isCustomTool(tool) && !builtInOf(tool));
    if (!round || lacksSetup || mayRunAnything) return undefined;
    return round.pending
      .filter(({ block }) => !(block.type === 'mcp_tool_use' && params.mcp_servers))
      .filter(({ block }) => !offered.some((tool) => isCallTo(block, tool)))
      .map((call) => ({
        ...dropping(call),
        message: t.serverToolGone({ name: call.name, id: call.id }),
        apiError: `${unfinishedError(call)}, but no \`${call.name}\` tool was provided`,
        ending: round.followUp.length === 0,
      }));
  },
};

const dropping = (call: Call): Pick<RuleFinding, 'path' | 'fix'> => ({
  path: blockPath(call),
  fix: () => dropBlocks(t.removeUnanswered, [call]),
});
