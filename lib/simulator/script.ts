import type { Move, PlannedCall, Script } from '@/lib/conversation/simulation';
import { sameJson, textOrJson, tryParseJson, type Json } from '@/lib/protocol/json';
import { attached } from '@/lib/util/attached';
import { fitsSchema, offerFor, type Offer } from './offers';
import type { Context } from './plan';
import { resultText, type PastCall } from './situation';

/** The script's next move, which is empty where it has run out. Undefined where the script no longer holds. */
export function scriptedMove(script: Script | undefined, { situation, offers }: Context): Move | undefined {
  if (script?.prompt.trim() !== situation.prompt) return undefined;
  const made = situation.calls.filter(({ name, toolset }) => name !== 'wait' || toolset);
  let matched = 0;
  for (const move of script.moves) {
    const planned = move.calls ?? [];
    const past = made.slice(matched, matched + planned.length);
    if (!past.every((call, index) => wentAsPlanned(call, planned[index]))) return undefined;
    matched += past.length;
    const calls = planned.slice(past.length);
    if (planned.length > 0 && calls.length === 0) continue;
    if (matched < made.length || !calls.every((call) => canCall(call, offers))) return undefined;
    return past.length > 0 ? { calls } : move;
  }
  return matched < made.length ? undefined : {};
}

/** What the script has a server call find. It may run a request later than the move that made it. */
export function scriptedFinding(script: Script | undefined, call: PlannedCall): Json | undefined {
  return script?.moves.flatMap((move) => move.calls ?? []).find((other) => isSameCall(call, other))?.returns;
}

function isSameCall(left: PlannedCall, right: PlannedCall): boolean {
  return left.name === right.name && left.toolset === right.toolset && sameJson(left.input, right.input);
}

/** Each request goes through the script from its start. */
const fulfilled = attached<PastCall, PlannedCall>();

function wentAsPlanned(call: PastCall, planned: PlannedCall | undefined): boolean {
  if (!planned || (fulfilled.get(call) !== planned && !fulfils(call, planned))) return false;
  fulfilled.set(call, planned);
  return true;
}

function fulfils(call: PastCall, planned: PlannedCall): boolean {
  if (!isSameCall(call, planned) || call.failed !== (planned.fails ?? false)) return false;
  const text = resultText(call);
  const { returns, includes = '' } = planned;
  if (returns === undefined) return holdsWhole(text, includes);
  if (call.isServer) return [returns].flat().every((finding) => text.includes(textOrJson(finding)));
  return typeof returns === 'string' ? text === returns.trim() : sameJson(tryParseJson(text), returns);
}

/** `36` is not in `360`, `136` or `36.5`. */
function holdsWhole(text: string, part: string): boolean {
  if (part === '') return true;
  for (let start = text.indexOf(part); start >= 0; start = text.indexOf(part, start + 1)) {
    if (![start, start + part.length].some((at) => splitsToken(text, at))) return true;
  }
  return false;
}

const splitsToken = (text: string, at: number): boolean => {
  const inside = /(?<=\w)(?=\w)|(?<=\d)(?=[.,]\d)|(?<=\d[.,]|\B-)(?=\d)/y;
  inside.lastIndex = at;
  return inside.test(text);
};

function canCall(call: PlannedCall, offers: readonly Offer[]): boolean {
  const offer = offerFor(offers, call);
  if (!offer || offer.isHidden || !(call.fromCode ? offer.codeCaller : offer.takesDirectCalls)) return false;
  return fitsSchema(offer, call);
}
