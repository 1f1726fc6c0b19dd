import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import type { JsonObject } from '@/lib/protocol/json';
import { PRACTICE_ORIGIN } from '@/lib/local-api/remote-tools';
import { example } from './build';
import { memberCalls } from './members';

const call = memberCalls('browser');
const ref = (number: number): JsonObject => ({ type: 'ref', ref: `ref_${number}` });

export default function browser(title: string): Conversation {
  return example({
    title,
    prompt: `Order two orchids for Ada at ${PRACTICE_ORIGIN}/order.`,
    tools: [newTool({ type: 'browser_toolset_20260801' })],
    moves: [
      {
        calls: [
          call('navigate', { url: `${PRACTICE_ORIGIN}/order` }),
          { ...call('read_page', { filter: 'interactive' }), includes: 'textbox "Name" [ref_5]' },
        ],
      },
      {
        say: "I'll fill in the form by its references.",
        calls: [
          call('form_input', { target: ref(5), value: 'Ada' }),
          call('form_input', { target: ref(6), value: 'Orchid' }),
          call('form_input', { target: ref(7), value: 2 }),
          call('screenshot'),
        ],
      },
      {
        calls: [
          call('left_click', { target: { type: 'coordinate', x: 140, y: 424 } }),
          { ...call('get_page_text'), includes: '2 × Orchid for Ada' },
        ],
      },
      { say: 'The shop lists the order: two orchids for Ada.' },
    ],
  });
}
