import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from './build';
import { GET_WEATHER, WEATHER, WEATHER_MOCK } from './tools';

const SYSTEM =
  'You advise travellers on what to pack. Check the weather before you answer, never guess it, and keep the advice to one sentence.';

export default function thinking(title: string): Conversation {
  return example({
    title,
    prompt:
      'Check the weather in Paris. If it is raining, check Tokyo too. Where can I leave my umbrella at home?',
    params: { system: SYSTEM, thinking: { type: 'adaptive' }, cache_control: { type: 'ephemeral' } },
    tools: [newTool(GET_WEATHER, WEATHER_MOCK)],
    moves: [
      {
        think: 'Tokyo matters only if Paris is wet, so Paris comes first.',
        calls: [{ name: 'get_weather', input: { city: 'Paris' }, returns: WEATHER.Paris }],
      },
      {
        think: 'It is raining in Paris, so I need Tokyo as well.',
        calls: [{ name: 'get_weather', input: { city: 'Tokyo' }, returns: WEATHER.Tokyo }],
      },
      {
        think: 'Tokyo is clear. The system prompt asks for one sentence.',
        say: 'Leave it at home for Tokyo, where the sky is clear, but take it to rainy Paris.',
      },
    ],
  });
}
