import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from './build';
import { GET_WEATHER, WEATHER_MOCK } from './tools';

export default function parallel(title: string): Conversation {
  return example({
    title,
    prompt: "What's the weather in Paris, Tokyo and Lima?",
    tools: [newTool(GET_WEATHER, WEATHER_MOCK)],
  });
}
