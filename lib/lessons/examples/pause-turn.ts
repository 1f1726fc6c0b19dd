import type { Conversation } from '@/lib/conversation/conversation';
import type { PlannedCall } from '@/lib/conversation/simulation';
import { example, webSearch } from './build';

const search = (ferry: string, returns: string): PlannedCall[] => [
  { name: 'web_search', input: { query: `${ferry} ferry fare` }, returns },
];

export default function pauseTurn(title: string): Conversation {
  return example({
    title,
    prompt: 'Search the web for the fares of the Skerry, Tern and Puffin ferries. Which is cheapest?',
    tools: [webSearch()],
    moves: [
      { say: "I'll look up each fare.", calls: search('Skerry', 'Skerry ferry: €18 one way') },
      { calls: search('Tern', 'Tern ferry: €24 one way') },
      { calls: search('Puffin', 'Puffin ferry: €15 one way'), pause: true },
      { say: 'The Puffin is cheapest at €15, against €18 for the Skerry and €24 for the Tern.', cites: true },
    ],
  });
}
