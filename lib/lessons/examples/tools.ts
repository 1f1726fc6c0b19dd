import type { ResultSourceConfig } from '@/lib/conversation/result-source';
import type { JsonObject } from '@/lib/protocol/json';
import { definition, returning } from './build';

// Tools that several examples share.

export const GET_WEATHER = definition(
  'get_weather',
  'Get the weather in one city as it is now. Use it whenever the answer depends on current conditions. Returns the sky and the temperature in Celsius.',
  { city: 'The name of the city, such as Oslo' },
);

export const SAVE_NOTE = definition(
  'save_note',
  "Save a note in the user's notebook. Use it when the user wants something written down. Returns the id of the new note.",
  { title: 'A short title', text: 'The whole note, as plain text' },
);

export const WEATHER: Readonly<Record<string, JsonObject>> = {
  Paris: { sky: 'rain', celsius: 9 },
  Tokyo: { sky: 'clear', celsius: 14 },
  Lima: { sky: 'overcast', celsius: 23 },
};

/** Knows three cities, and says so about any other. */
export const WEATHER_MOCK: ResultSourceConfig = {
  kind: 'rules',
  rules: [
    ...Object.entries(WEATHER).map(([city, weather]) => ({
      when: [{ path: 'city', test: 'contains', value: city } as const],
      replies: [{ kind: 'fixed', output: returning(weather) } as const],
    })),
    { replies: [{ kind: 'template', text: 'No weather station is known for {{city}}.', isError: true }] },
  ],
};
