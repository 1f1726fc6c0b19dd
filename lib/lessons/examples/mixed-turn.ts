import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example, webSearch } from './build';
import { GET_WEATHER, WEATHER, WEATHER_MOCK } from './tools';

export default function mixedTurn(title: string): Conversation {
  return example({
    title,
    prompt: "What's the weather in Paris? Search the web for something to do there tonight.",
    tools: [newTool(GET_WEATHER, WEATHER_MOCK), webSearch()],
    moves: [
      {
        say: "I'll check the weather and search for events at the same time.",
        calls: [
          { name: 'get_weather', input: { city: 'Paris' }, returns: WEATHER.Paris },
          {
            name: 'web_search',
            input: { query: 'Paris events tonight' },
            returns: ['The Museum of Clocks stays open until midnight'],
          },
        ],
      },
      {
        say: "It's 9 °C and raining, so stay indoors: the Museum of Clocks is open until midnight.",
        cites: true,
      },
    ],
  });
}
