import { isThinking } from '@/lib/protocol/blocks';
import { asList, asObject, isObject, type Json } from '@/lib/protocol/json';
import { blockPath, type Path } from './path';
import { memoByRequest } from './request';
import { memoByRound, sitesOf, type Site } from './rounds';

interface CacheMarker {
  /** The path of what is marked, which is empty for the request's own `cache_control`. */
  readonly path: Path;
  readonly ttl: Json;
}

const UNMARKED: readonly CacheMarker[] = [];

function markerOn(holder: Json, path: Path): CacheMarker[] {
  const { cache_control: marker } = asObject(holder);
  return isObject(marker) ? [{ path, ttl: marker.ttl ?? '5m' }] : [];
}

const isMarked = ({ block }: Site): boolean => block.cache_control != null && !isThinking(block);

const markersIn = memoByRound(({ turnBlocks, followUpBlocks, followUp }) => {
  const fromSystem = followUp.filter(({ role }) => role === 'system');
  if (fromSystem.length === 0 && !turnBlocks.some(isMarked) && !followUpBlocks.some(isMarked))
    return UNMARKED;
  return [...turnBlocks, ...followUpBlocks, ...fromSystem.flatMap(sitesOf)]
    .filter(isMarked)
    .flatMap((site) => markerOn(site.block, blockPath(site)));
});

/** In the order of the prompt: tools, system, messages. */
export const cacheMarkers = memoByRequest(({ tools, params, rounds }): readonly CacheMarker[] => {
  const markers = [
    ...tools.flatMap((tool, index) => markerOn(tool, ['tools', index])),
    ...asList(params.system).flatMap((block, index) => markerOn(block, ['system', index])),
  ];
  for (const round of rounds) for (const marker of markersIn(round)) markers.push(marker);
  return [...markers, ...markerOn(params, [])];
});
