import { contentBlocks, isBlock } from '@/lib/protocol/blocks';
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
const MESSAGES_SEARCHED = 40;

/** Works from the blocks alone, so that it serves any trace and the older `computer_*` tools. */
export function markOf(call: Call, pairing: Pairing): Mark | undefined {
  const action = actionOf(call);
  if (!action) return undefined;
  const input = asObject(call.block.input);
  const region = asList(input.region);
  const at = pointOf(input.coordinate ?? input.target ?? region.slice(2));
  const from = pointOf(input.start_coordinate ?? input.from ?? region);
  const screenshot = at && screenshotBefore(call, pairing);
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

function screenshotBefore(call: Call, pairing: Pairing): string | undefined {
  const { index } = call.owner;
  const calls = pairing.entries
    .slice(Math.max(index - MESSAGES_SEARCHED, 0), index + 1)
    .flatMap((entry) => entry.calls);
  for (const earlier of calls.slice(0, calls.indexOf(call)).reverse()) {
    const action = actionOf(earlier);
    if (!action || action === 'zoom' || earlier.block.toolset_name !== call.block.toolset_name) continue;
    const blocks = pairing.resultsOf(earlier).flatMap(({ block }) => contentBlocks(block.content));
    const { data, media_type } = asObject(blocks.find((block) => isBlock(block, 'image'))?.source);
    if (data) return `data:${asString(media_type)};base64,${asString(data)}`;
    if (PAGE_CHANGES.has(action)) break;
  }
  return undefined;
}
