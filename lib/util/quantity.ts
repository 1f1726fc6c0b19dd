/** Made on first use, since loading a locale would slow the command line's start. */
function lazyFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => (format ??= new Intl.NumberFormat('en', options)).format(value);
}

const cents = lazyFormat({ style: 'currency', currency: 'USD' });
const fractions = lazyFormat({ style: 'currency', currency: 'USD', maximumSignificantDigits: 2 });

export const formatDollars = (dollars: number): string => (dollars < 0.1 ? fractions : cents)(dollars);

const compact = lazyFormat({ notation: 'compact', maximumSignificantDigits: 3 });

/** As in 950, 31.4k and 1.2M. */
export const formatCompact = (count: number): string => compact(Math.round(count)).replace('K', 'k');

const UNITS = [
  { name: 'min', seconds: 60, next: 's', perUnit: 60 },
  { name: 'h', seconds: 3600, next: 'min', perUnit: 60 },
  { name: 'd', seconds: 86_400, next: 'h', perUnit: 24 },
] as const;

/** As in 250 ms, 4.2 s, 12 min 20 s and 3 h. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const total = ms / 1000;
  const unit = UNITS.findLast(({ seconds }) => total >= seconds - 0.05);
  if (!unit) return `${total.toFixed(1)} s`;
  const parts = Math.round((total / unit.seconds) * unit.perUnit);
  const rest = parts % unit.perUnit;
  return `${Math.floor(parts / unit.perUnit)} ${unit.name}${rest > 0 ? ` ${rest} ${unit.next}` : ''}`;
}
