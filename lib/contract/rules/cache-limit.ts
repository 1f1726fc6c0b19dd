import { blocksOf } from '@/lib/protocol/blocks';
import { asObject } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import { cacheMarkers } from '../cache-markers';
import { remove } from '../edits';
import { user } from '../examples';
import { dotted } from '../path';
import type { Rule } from '../rule';

const MAX_MARKERS = 4;

export const cacheLimit: Rule = {
  id: 'cache-limit',
  severity: 'error',
  summary: 'A request has at most four `cache_control` markers, its top-level one included.',
  cause:
    'A marker is added on each turn and the old ones are never taken off. Mark a copy of the history just before sending.',
  wording: ['blocks with cache_control may be provided'],
  example: {
    messages: [
      user(
        ...['a', 'b', 'c', 'd', 'e'].map((text) => ({
          type: 'text',
          text,
          cache_control: { type: 'ephemeral' },
        })),
      ),
    ],
  },

  request(request) {
    const markers = cacheMarkers(request);
    const extra = markers[MAX_MARKERS];
    if (!extra) return undefined;
    // The latest markers keep the history cached, and those on the set-up outlive it.
    const candidates = markers.slice(0, -1);
    const stale = [
      ...candidates.filter(({ path }) => path[0] === 'messages'),
      ...candidates.filter(({ path }) => path[0] !== 'messages'),
    ]
      .slice(0, markers.length - MAX_MARKERS)
      .map(({ path }) => [...path, 'cache_control']);
    // The top-level marker lands on the last block, and does nothing where that has its own.
    const lastBlock = blocksOf(request.pairing.messages.at(-1)).at(-1);
    const mayCoincide = extra.path.length === 0 && asObject(lastBlock).cache_control != null;
    return {
      path: extra.path.length > 0 ? extra.path : ['cache_control'],
      severity: mayCoincide ? 'warning' : 'error',
      message: `The request has ${markers.length} cache markers, and this is the first past the limit of ${MAX_MARKERS}.`,
      apiError: `A maximum of ${MAX_MARKERS} blocks with cache_control may be provided. Found ${markers.length}.`,
      fix: () => ({
        title: `Remove ${plural(stale.length, 'marker')}, oldest first`,
        edits: stale.map(remove),
        dropped: stale.map(dotted),
      }),
    };
  },
};
