import type { Bash } from 'just-bash/browser';

/** just-bash ends a range here without a word, and no option of its own moves that. */
const MAX_RANGE_WORDS = 10_000;

class LongRangeError extends Error {}

/** Throws if the command has a `{1..N}` that would be cut short, and has scripts that it runs fail likewise. */
export function refuseLongRanges(bash: Bash, command: string): void {
  bash.registerTransformPlugin({
    name: 'long ranges',
    transform({ ast }) {
      checkRanges(ast);
      return { ast };
    },
  });
  try {
    bash.transform(command);
  } catch (error) {
    // The shell reports a syntax error itself, in bash's words.
    if (error instanceof LongRangeError) throw error;
  }
}

function checkRanges(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  const { type, start, end, step } = node as Record<string, unknown>;
  if (type === 'Range' && Math.abs((Number(end) - Number(start)) / (Number(step) || 1)) >= MAX_RANGE_WORDS) {
    throw new LongRangeError(
      `Error: {${Number(start)}..${Number(end)}} has more than the 10,000 words that this shell can expand. Use seq. Nothing was changed.`,
    );
  }
  Object.values(node).forEach(checkRanges);
}
