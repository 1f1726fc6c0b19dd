import { isThinking } from '@/lib/protocol/blocks';
import { asList, asObject, isObject, type Json } from '@/lib/protocol/json';
import { blockPath, type Path } from './path';
import type { CheckedRequest } from './request';
import { memoByRound, sitesOf } from './rounds';

export interface CacheMarker {
  /** The path of what is marked, which is empty for the request's own `cache_control`. */
  readonly path: Path;
  readonly ttl: Json;
}

function markerOn(holder: Json, path: Path): CacheMarker[] {
  const { cache_control: marker } = asObject(holder);
  return isObject(marker) ? [{ path, ttl: marker.ttl ?? '5m' }] : [];
}

const markersIn = memoByRound(({ turnBlocks, replyBlocks, reply }) =>
  turnBlocks
    .concat(replyBlocks, ...reply.filter(({ role }) => role === 'system').map(sitesOf))
    .filter(({ block }) => block.cache_control && !isThinking(block))
    .flatMap((site) => markerOn(site.block, blockPath(site))),
);

/** In the order of the prompt: tools, system, messages. */
export function cacheMarkers({ tools, params, rounds }: CheckedRequest): CacheMarker[] {
  const markers = [
    ...tools.flatMap((tool, index) => markerOn(tool, ['tools', index])),
    ...asList(params.system).flatMap((block, index) => markerOn(block, ['system', index])),
  ];
  for (const round of rounds) for (const marker of markersIn(round)) markers.push(marker);
  return [...markers, ...markerOn(params, [])];
}
