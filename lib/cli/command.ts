import { parseArgs, type ParseArgsConfig } from 'node:util';
import { messageOf } from '@/lib/protocol/failure';

export const EXIT = {
  fine: 0,
  /** Contract errors, or a run that failed. */
  failed: 1,
  /** Unreadable input, or wrong usage. */
  unusable: 2,
} as const;

/** One of `EXIT`, or the status of a user's program. */
export type ExitStatus = number;

/** Each command's file exports one of these as its default. Whatever it throws is printed, with status 2. */
export type Command = (args: string[]) => Promise<ExitStatus>;

/** Printed with the command's usage line. */
export class UsageError extends Error {}

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<Flags extends Options> = ReturnType<typeof parseArgs<{ options: Flags; allowPositionals: true }>>;

export function parseFlags<const Flags extends Options>(args: string[], options: Flags): Parsed<Flags> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    // Node goes on to explain `--`, which is rarely what was meant.
    throw new UsageError(messageOf(error).replace(/ To specify a positional argument.*/s, ''));
  }
}

export function oneOf<const Choice extends string>(
  flag: string,
  value: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined)
    throw new UsageError(`--${flag} takes one of ${choices.join(', ')}, not "${value}".`);
  return choice;
}

export function wholeNumber(flag: string, value: string, least: number, most = Infinity): number {
  if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
  const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
  throw new UsageError(`--${flag} takes a whole number ${range}, not "${value}".`);
}
