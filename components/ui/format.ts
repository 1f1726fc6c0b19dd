export { formatCount, plural } from '@/lib/util/count';
export { formatCompact, formatDollars, formatDuration } from '@/lib/util/quantity';

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
