import { sameJson } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import type { Fix } from '../edits';
import { call, exchange, result } from '../examples';
import { dropField, together } from '../fixes';
import { blockPath, dotted, messagePath } from '../path';
import type { CheckedRequest } from '../request';
import { changeId, dropBlocks } from '../results';
import { isBefore } from '../rounds';
import type { RuleFinding, Rule } from '../rule';

export const duplicateCallId: Rule = {
  id: 'duplicate-call-id',
  severity: 'error',
  summary: 'Calls in one assistant turn have different ids. An id that returns in a later turn only warns.',
  cause:
    'Stream assembly stored a block both when it started and when it stopped, a response was appended twice, or ids were made up from a counter.',
  wording: ['tool_use ids must be unique'],
  example: exchange([call(), call()], [result()]),

  message(entry) {
    const { calls, role } = entry;
    if (role !== 'assistant' || !calls.some(({ namesake }) => namesake)) return undefined;
    const findings = calls.flatMap((made) => (made.namesake && made.id ? repeated(made, made.namesake) : []));
    const original = calls[0]?.namesake?.owner;
    if (
      findings[0] &&
      original?.turnStart === entry.turnStart &&
      original !== entry &&
      sameJson(original.message, entry.message)
    ) {
      return {
        ...findings[0],
        message: `This message is a copy of ${dotted(messagePath(original))}, so its ids are used twice.`,
        fix: () => ({ ...dropField(messagePath(entry)), title: 'Remove the copy' }),
      };
    }
    return ['error', 'warning'].map((level) =>
      together(findings.filter(({ severity }) => severity === level)),
    );
  },
};

const inOneTurn = (left: Call, right: Call | undefined): boolean =>
  left.owner.turnStart === right?.owner.turnStart;

function repeated(repeat: Call, namesake: Call): RuleFinding {
  const isSameTurn = inOneTurn(repeat, namesake);
  const complaint =
    repeat.side === 'client'
      ? '`tool_use` ids must be unique'
      : '`server_tool_use` ids must be unique per assistant turn';
  return {
    path: blockPath(repeat),
    severity: isSameTurn ? 'error' : 'warning',
    message: `The id \`${repeat.id}\` is already used at ${dotted(blockPath(namesake))}.${isSameTurn ? '' : ' Across turns, the API has both accepted and refused this.'}`,
    apiError: `${dotted(blockPath(repeat))}: ${complaint}`,
    fix: (request) => separate(repeat, request),
  };
}

function separate(repeat: Call, { pairing }: CheckedRequest): Fix {
  const calls = pairing.callsWithId(repeat.id);
  let copy = calls.indexOf(repeat) + 1;
  while (pairing.callsWithId(`${repeat.id}_${copy}`).length > 0) copy++;

  // Within a turn, the nth result belongs to the nth call.
  const earlier = calls.filter((twin) => inOneTurn(repeat, twin) && isBefore(twin, repeat));
  const results = pairing.resultsWithId(repeat.id).filter(({ call }) => inOneTurn(repeat, call));
  const own = earlier.length > 0 ? results.slice(earlier.length, earlier.length + 1) : results;
  const isCopy =
    earlier.some(({ name, block }) => name === repeat.name && sameJson(block.input, repeat.block.input)) &&
    own.every(({ block }) =>
      results.slice(0, earlier.length).some((other) => sameJson(block.content, other.block.content)),
    );
  return isCopy
    ? dropBlocks('Remove the repeated call', [repeat, ...own])
    : changeId(repeat, own, `${repeat.id}_${copy}`);
}
