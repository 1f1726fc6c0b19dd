import { cacheMarkers } from '../cache-markers';
import { set } from '../edits';
import { tool } from '../examples';
import { dotted } from '../path';
import type { Rule } from '../rule';

export const cacheOrder: Rule = {
  id: 'cache-order',
  severity: 'error',
  summary: 'One-hour cache markers come before five-minute ones, in the order tools, system, messages.',
  cause: 'Two layers add markers, and one of them leaves `ttl` at its default of five minutes.',
  wording: ["must not come after a ttl='5m'"],
  example: {
    tools: [tool({ cache_control: { type: 'ephemeral' } })],
    system: [{ type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral', ttl: '1h' } }],
  },

  request(request) {
    const markers = cacheMarkers(request);
    const short = markers.find(({ ttl }) => ttl === '5m');
    const late = short ? markers.slice(markers.indexOf(short)).filter(({ ttl }) => ttl === '1h') : [];
    const [first] = late;
    if (!short || !first) return undefined;
    const path = [...first.path, 'cache_control'];
    return {
      path,
      message: `This one-hour marker follows a five-minute one, at ${dotted(short.path)}.`,
      apiError: `${dotted(path)}.ttl: a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block.`,
      fix: () => ({
        title: 'Shorten it to five minutes',
        edits: late.map((marker) => set([...marker.path, 'cache_control', 'ttl'], '5m')),
      }),
    };
  },
};
