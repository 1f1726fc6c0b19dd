import { contentBlocks, isBlock, textOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json } from '@/lib/protocol/json';
import type { Call, Pairing } from '@/lib/protocol/pairing';

/** In pixels of the screenshot. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where a call points, on the picture that the model had of the screen. */
export interface Mark {
  readonly action: string;
  readonly at: Point;
  /** Where a drag starts, or the first corner of a zoom. */
  readonly from?: Point;
  readonly direction: string;
  /** A `data:` URL. */
  readonly screenshot: string;
}

/** After these, an earlier screenshot is of another page. */
const PAGE_CHANGES = new Set(['navigate', 'new_tab', 'switch_tab', 'close_tab']);
/** After any others, an element may no longer be where an earlier screenshot shows it. */
const READS = new Set(['find', 'read_page', 'get_page_text', 'list_tabs']);
const MESSAGES_SEARCHED = 40;

/** A call by reference has no coordinates, so Loopstep's Chromium gives them in its result. */
export const placeText = (ref: string, { x, y }: Point): string =>
  `${ref} was at (${Math.round(x)}, ${Math.round(y)}).`;
const PLACE = /ref_\d+ was at \((\d+), (\d+)\)/;

/** Works from the blocks alone, so that it serves any trace and the older `computer_*` tools. */
export function markOf(call: Call, pairing: Pairing): Mark | undefined {
  const action = actionOf(call);
  if (!action) return undefined;
  const input = asObject(call.block.input);
  const region = asList(input.region);
  const aim = pointOf(input.coordinate ?? input.target ?? region.slice(2));
  const at = aim ?? (input.target ? placeIn(resultBlocksOf(call, pairing)) : undefined);
  const from = pointOf(input.start_coordinate ?? input.from ?? region);
  const outdates = (earlier: string): boolean => (aim ? PAGE_CHANGES.has(earlier) : !READS.has(earlier));
  const screenshot = at && screenshotBefore(call, pairing, outdates);
  return at && screenshot
    ? { action, at, from, direction: asString(input.scroll_direction), screenshot }
    : undefined;
}

function actionOf({ name, block }: Call): string {
  if (block.toolset_name) return name;
  return name === 'computer' ? asString(asObject(block.input).action) : '';
}

function pointOf(value: Json): Point | undefined {
  const { x = asList(value)[0], y = asList(value)[1] } = asObject(value);
  return typeof x === 'number' && typeof y === 'number' ? { x, y } : undefined;
}

function placeIn(blocks: Json[]): Point | undefined {
  return pointOf(PLACE.exec(textOf(blocks))?.slice(1).map(Number) ?? []);
}

const resultBlocksOf = (call: Call, pairing: Pairing): Json[] =>
  pairing.resultsOf(call).flatMap(({ block }) => contentBlocks(block.content));

function screenshotBefore(
  call: Call,
  pairing: Pairing,
  outdates: (action: string) => boolean,
): string | undefined {
  const { index } = call.owner;
  const calls = pairing.entries
    .slice(Math.max(index - MESSAGES_SEARCHED, 0), index + 1)
    .flatMap((entry) => entry.calls);
  for (const earlier of calls.slice(0, calls.indexOf(call)).reverse()) {
    const action = actionOf(earlier);
    if (!action || action === 'zoom' || earlier.block.toolset_name !== call.block.toolset_name) continue;
    const blocks = resultBlocksOf(earlier, pairing);
    const { data, media_type } = asObject(blocks.find((block) => isBlock(block, 'image'))?.source);
    if (data) return `data:${asString(media_type)};base64,${asString(data)}`;
    if (outdates(action)) break;
  }
  return undefined;
}
