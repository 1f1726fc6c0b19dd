// Concurrent loops of the official SDK's tool runner, one for each city named, streamed and not.
import Anthropic from '@anthropic-ai/sdk';
import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import { z } from 'zod';

const client = new Anthropic();
const weather = betaZodTool({
  name: 'get_weather',
  description: 'Get the weather in a city.',
  inputSchema: z.object({ city: z.string() }),
  run: ({ city }) => `${process.env.WEATHER ?? 'Hail'} in ${city}`,
});

async function ask(city, index) {
  const { id, content } = await client.beta.messages.toolRunner({
    model: 'claude-opus-5',
    max_tokens: 1000,
    system: `Today is ${process.env.TODAY ?? '2026-01-01'}.`,
    tools: [weather],
    messages: [{ role: 'user', content: `What is the weather in ${city}?` }],
    stream: index % 2 === 1,
  });
  return `${id} ${content.at(-1).text}`;
}

console.log((await Promise.all(process.argv.slice(2).map(ask))).join('\n'));
