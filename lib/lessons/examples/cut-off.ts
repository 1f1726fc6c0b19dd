import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example, mock, returning } from './build';
import { SAVE_NOTE } from './tools';

const TEXT =
  'Passport, tickets and the hotel booking. A charger and a plug adapter. Three shirts, a raincoat and walking shoes. ' +
  'Leave the spare key with the neighbours, and turn off the water. Stop the post, water the plants and empty the fridge.';

export default function cutOff(title: string): Conversation {
  return example({
    title,
    prompt: 'Save a note with a packing list for my trip.',
    // The default model cannot stop thinking, and would spend so few tokens before it came to the call.
    params: {
      model: 'claude-haiku-5-5',
      thinking: { type: 'disabled' },
      system: 'Call the tool at once, with no words before it. Make a list at least 100 words long.',
      max_tokens: 60,
    },
    tools: [newTool(SAVE_NOTE, mock(returning({ note_id: 'n_17' })))],
    moves: [{ calls: [{ name: 'save_note', input: { title: 'Packing list', text: TEXT } }] }],
  });
}
