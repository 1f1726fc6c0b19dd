// A loop of Vercel's `ai` that is streamed, beside one that is not.
import { anthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';

const settings = (city) => ({
  model: anthropic('claude-opus-5'),
  maxOutputTokens: 1000,
  prompt: `What is the weather in ${city}?`,
  stopWhen: stepCountIs(5),
  tools: {
    get_weather: tool({
      description: 'Get the weather in a city.',
      inputSchema: z.object({ city: z.string() }),
      execute: (input) => `${process.env.WEATHER ?? 'Hail'} in ${input.city}`,
    }),
  },
});

const answers = [generateText(settings('Oslo')).then(({ text }) => text), streamText(settings('Lima')).text];
console.log((await Promise.all(answers)).join('\n'));
