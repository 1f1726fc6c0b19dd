import { chargesOf } from './charges';
import { leadsOf, type Lead } from './leads';
import { amountOf, partsOf, type Part } from './parts';
import { wholeOf, type Profile } from './profile';
import { uncalledOf } from './uncalled';

/** Where some requests' money went, in the profile's `unit`. */
export interface Spending {
  /** Of the requests whose price is known. The parts add up to it. */
  readonly total: number;
  readonly parts: readonly Part[];
  readonly leads: readonly Lead[];
}

/** The parts alone, which take half as long. */
export function wholePartsOf(profile: Profile): Part[] {
  const range = wholeOf(profile);
  return partsOf(profile, range, chargesOf(profile.layout, profile.requests, range, profile.unit));
}

export function spendingOf(profile: Profile, range = wholeOf(profile)): Spending {
  const { layout, requests, calls, unit } = profile;
  const charges = chargesOf(layout, requests, range, unit);
  const uncalled = uncalledOf(layout.pieces, calls, charges);
  const total = requests.slice(range.from, range.to).reduce((sum, one) => sum + amountOf(profile, one), 0);
  return {
    total,
    parts: partsOf(profile, range, charges, uncalled),
    leads: leadsOf(profile, range, total, charges, uncalled),
  };
}
