import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from './build';
import { GET_WEATHER, WEATHER, WEATHER_MOCK } from './tools';

const CODE_EXECUTION = 'code_execution_20260120';

export default function programmatic(title: string): Conversation {
  return example({
    title,
    prompt: 'Compare the weather in Paris, Tokyo and Lima. Which is warmest?',
    tools: [
      newTool({ ...GET_WEATHER, allowed_callers: [CODE_EXECUTION] }, WEATHER_MOCK),
      newTool({ type: CODE_EXECUTION, name: 'code_execution' }),
    ],
    moves: [
      {
        say: "I'll fetch all three from one script.",
        calls: Object.entries(WEATHER).map(([city, returns]) => ({
          name: 'get_weather',
          input: { city },
          fromCode: true,
          returns,
        })),
      },
      { say: 'Lima is warmest at 23 °C, ahead of Tokyo at 14 °C and Paris at 9 °C.' },
    ],
  });
}
