import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from './build';
import { memberCalls } from './members';

const call = memberCalls('computer');
const screenshot = call('screenshot');
const scroll = (scroll_direction: string): ReturnType<typeof call> =>
  call('scroll', { coordinate: [360, 480], scroll_direction, scroll_amount: 4 });

export default function computer(title: string): Conversation {
  return example({
    title,
    prompt: 'A shop is open on the screen. Look through its plants, then order a fern for Ada.',
    tools: [newTool({ type: 'computer_toolset_20260801' })],
    moves: [
      { calls: [screenshot] },
      { calls: [scroll('down'), screenshot] },
      { calls: [scroll('up'), screenshot] },
      {
        say: "I'll open the order form.",
        calls: [call('left_click', { coordinate: [382, 32] }), screenshot],
      },
      {
        calls: [
          call('left_click', { coordinate: [400, 182] }),
          call('type', { text: 'Ada' }),
          call('key', { text: 'Return' }),
          screenshot,
        ],
      },
      { say: 'I typed Ada and pressed Return. The last screenshot shows whether the shop took the order.' },
    ],
  });
}
