import { isList, type Container, type Json } from '@/lib/protocol/json';

export const MB = 1_000_000;
export const MAX_STREAM_BYTES = 500 * MB;
export const MAX_DOCUMENT_BYTES = 150 * MB;
export const MAX_DEPTH = 200;

/** Input that cannot be opened. Its message is for the user. */
export class Unreadable extends Error {
  constructor(
    readonly reason: string,
    readonly line?: number,
  ) {
    super(line === undefined ? reason : `Line ${line}: ${reason}`);
  }
}

/** Input past a limit. Unlike a broken line, it is never skipped. */
export class OverLimit extends Unreadable {}

/** Text that does not parse, and shows no sign of being part of a trace. Beside one, it is only noted. */
export class Aside extends Unreadable {}

/** A file with no sign of a conversation in it, such as a README among traces. */
export class NotATrace extends Unreadable {}

export const streamTooLarge = (): OverLimit =>
  new OverLimit(`It is over ${MAX_STREAM_BYTES / MB} MB, the most that Loopstep opens. Split it by lines.`);

export const documentTooLarge = (line?: number): OverLimit =>
  new OverLimit(
    `A single document may have ${MAX_DOCUMENT_BYTES / MB} MB, also once decompressed, and this one has more. ` +
      `With a record to a line, a file may have ${MAX_STREAM_BYTES / MB} MB.`,
    line,
  );

export const tooDeep = (line?: number): OverLimit =>
  new OverLimit(`It is nested more than ${MAX_DEPTH} levels deep, the most that Loopstep opens.`, line);

export function checkDepth(value: Json | undefined, line?: number): void {
  if (typeof value === 'object' && isDeeper(value, MAX_DEPTH)) throw tooDeep(line);
}

function isDeeper(container: Container | null, levels: number): boolean {
  if (container === null) return false;
  if (levels === 0) return true;
  if (isList(container))
    return container.some((item) => typeof item === 'object' && isDeeper(item, levels - 1));
  for (const key in container) {
    const member = container[key];
    if (typeof member === 'object' && isDeeper(member, levels - 1)) return true;
  }
  return false;
}
