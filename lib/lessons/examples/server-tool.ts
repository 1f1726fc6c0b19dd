import type { Conversation } from '@/lib/conversation/conversation';
import { example, webSearch } from './build';

export default function serverTool(title: string): Conversation {
  return example({
    title,
    prompt: 'Search the web: when does the Harbour Line tram open?',
    tools: [webSearch()],
    moves: [
      {
        say: "I'll search for the opening date.",
        calls: [
          {
            name: 'web_search',
            input: { query: 'Harbour Line tram opening date' },
            returns: ['Harbour Line trams start on 3 May', 'Harbour Line: stops and timetable'],
          },
        ],
      },
      { say: 'The Harbour Line opens on 3 May.', cites: true },
    ],
  });
}
