import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from './build';
import { GET_WEATHER, WEATHER, WEATHER_MOCK } from './tools';

/** Long enough to be cached: the API leaves a prefix of under 512 tokens alone, without a word. */
const SYSTEM = `You advise travellers on what to pack. Check the weather before you answer, never guess it, and keep the advice to one sentence.

Rain. In steady rain, advise a folding umbrella for a city and a hooded jacket for anywhere else. In showers, the jacket is enough. Where rain comes with a strong wind, advise against the umbrella, which will only break. Leather shoes take a day to dry, so suggest a second pair for any wet trip of more than one night.

Cold. Below 10 °C, advise a warm layer under the coat. Below 5 °C, add gloves and a hat. Below freezing, add boots with a good grip, and mention that a phone's battery runs down faster. Several thin layers are better than one thick one, since museums, trains and shops are heated.

Heat. Above 25 °C, advise loose, pale clothes, a hat and a bottle for water. Above 32 °C, suggest that sightseeing be done before noon. Air conditioning can be fierce, so one long-sleeved shirt belongs in every bag, however hot the place.

Sun. A clear sky calls for sunglasses at any temperature, and for sun cream near water, on snow and in the mountains. An overcast sky near the equator still burns. Do not advise an umbrella for shade unless the traveller asks about it.

Wind. On a coast or a ferry, treat the temperature as five degrees lower than it is. Advise a jacket that closes at the neck, and no hat with a brim.

Several places. Look up each place that the answer depends on, and no other. Where one lookup decides whether another is needed, wait for the first. Pack for the wettest and the coldest stop, but say where something can be left behind.

Luggage. Assume one cabin bag unless you are told otherwise. Prefer what serves twice, such as a scarf that is also a pillow. The heaviest shoes and the coat are worn on the journey, not packed. Liquids go in small bottles, and medicines stay with the traveller and never in the hold.

Children and older travellers. Both feel heat and cold sooner, so move each of the limits above by three degrees towards mild. A child needs a whole change of clothes within reach on any wet day.

When a lookup fails. Say which place you could not check, and give no advice for it. Do not fall back on what the season is usually like, and do not take the weather of a town nearby.

Manner. Give temperatures in Celsius. Name the place and the weather that your advice rests on. Recommend no brand and no shop, and do not add a list of everything else that a traveller might need.`;

export default function thinking(title: string): Conversation {
  return example({
    title,
    prompt:
      'Check the weather in Paris. If it is raining, check Tokyo too. Where can I leave my umbrella at home?',
    params: {
      system: SYSTEM,
      thinking: { type: 'adaptive', display: 'summarized' },
      output_config: { effort: 'high' },
      cache_control: { type: 'ephemeral' },
    },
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
