import { cyclesIn } from '@/lib/conversation/cycles';
import { assistant, call, QUESTION, result, user } from '../examples';
import { blockPath, dotted } from '../path';
import { listed } from '../phrases';
import type { Rule } from '../rule';

export const callCycle: Rule = {
  id: 'call-cycle',
  severity: 'warning',
  summary:
    'Several calls that come round again and again, with the same inputs and results, mean that the loop is stuck.',
  cause:
    'No result tells the model anything new, and each leads it back to another. Say in a result what to try instead, and cap the loop’s iterations.',
  example: {
    messages: [
      QUESTION,
      ...['Oslo', 'Bergen', 'Oslo', 'Bergen', 'Oslo', 'Bergen'].flatMap((city, index) => [
        assistant(call({ id: `toolu_0${index}`, input: { city } })),
        user(result({ tool_use_id: `toolu_0${index}` })),
      ]),
    ],
  },

  request: ({ pairing }) =>
    cyclesIn(pairing).map(
      ({ lap, repeats }) =>
        lap[0] &&
        repeats[0] && {
          path: blockPath(repeats[0]),
          message: `From here ${repeats.length} calls repeat the cycle that began at ${dotted(blockPath(lap[0]))}, with the same inputs and results: ${listed(lap.map(({ name }) => name))}.`,
        },
    ),
};
