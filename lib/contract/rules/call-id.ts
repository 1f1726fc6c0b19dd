import type { Call } from '@/lib/protocol/pairing';
import { call, exchange, result } from '../examples';
import { clientMismatches } from '../mismatches';
import { blockPath } from '../path';
import { apiPath, wrongKind } from '../phrases';
import { changeId } from '../results';
import { resultsFor, type Round } from '../rounds';
import type { Rule, CachedFindings } from '../rule';

const CLIENT_ID = /^[a-zA-Z0-9_-]+$/;
const SERVER_ID = /^srvtoolu_[a-zA-Z0-9_]+$/;

export const callId: Rule = {
  id: 'call-id',
  severity: 'error',
  summary: 'A call’s id holds only letters, digits, `_` and `-`. A server call’s begins with `srvtoolu_`.',
  cause:
    'The history came from another provider, whose ids hold dots, colons or bars, or the id was not stored.',
  wording: [
    'id: String should match pattern',
    "String should match pattern '^[a-zA-Z0-9_-]+$'",
    'tool_use.id: Field required',
  ],
  example: exchange(
    [call({ id: 'functions.get_weather:0' })],
    [result({ tool_use_id: 'functions.get_weather:0' })],
  ),

  call: (made, round) => !patternFor(made).test(made.id) && badId(made, round),
};

const patternFor = ({ block }: Call): RegExp => (block.type === 'server_tool_use' ? SERVER_ID : CLIENT_ID);

function badId(made: Call, round: Round): CachedFindings {
  const { id, block, owner, index } = made;
  const pattern = patternFor(made);
  const isServer = pattern === SERVER_ID;
  const where = apiPath(blockPath(made), block.type, 'id');
  const stem =
    id.replace(isServer ? /\W/g : /[^\w-]/g, '_').replace(/^srvtoolu_/, '') || `${owner.index}_${index}`;
  const legal = isServer ? `srvtoolu_${stem}` : id ? stem : `toolu_${stem}`;
  return (request) =>
    (id !== '' || !clientMismatches(round, request).some(({ call }) => call === made)) && {
      ...(typeof block.id === 'string'
        ? {
            path: blockPath(made, 'id'),
            message: `The id \`${id}\` does not match \`${pattern.source}\`.`,
            apiError: `${where}: String should match pattern '${pattern.source}'`,
          }
        : wrongKind(blockPath(made, 'id'), block.id, 'a string', where)),
      fix({ pairing }) {
        // Calls that share a bad id take its results in order.
        const twins = round.calls.filter((twin) => twin.id === id);
        const own =
          twins.length > 1
            ? resultsFor(round, id).slice(twins.indexOf(made)).slice(0, 1)
            : pairing.resultsOf(made);
        return changeId(made, own, legal);
      },
    };
}
