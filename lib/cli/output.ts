import { fstatSync, writeFileSync } from 'node:fs';
import { EXIT } from './command';

/** Titles, ids and messages come from files, and must not drive the terminal. In JSON, these escapes mean the same. */
const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

let write = (data: string | Buffer): unknown => process.stdout.write(data);

/** A line of data, on standard output. A pipe or a file gets it exactly. */
export function print(line: string): void {
  if (process.stdout.isTTY) clearProgress();
  write(`${process.stdout.isTTY ? printable(line) : line}\n`);
}

/** A whole file, on standard output. A pipe or a file gets it byte for byte. */
export function printBytes(bytes: Buffer): void {
  write(process.stdout.isTTY ? printable(bytes.toString()) : bytes);
}

/** Lines for a person, on standard output. Through a pager or a build log, they too end up on a terminal. */
export function report(lines: readonly string[]): void {
  print(lines.map((line) => printable(line).replaceAll('\n', '\\n')).join('\n'));
}

/** A message for the person at the terminal, on standard error. */
export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

const PROGRESS_AFTER_MS = 500;
const PROGRESS_EVERY_MS = 100;
const ERASE_LINE = '\r\u001b[K';
/** When the line of progress was drawn, while it is on the screen. */
let progressAt: number | undefined;

/** Once the command has taken a while, keeps one line current on a terminal. Whatever is printed next replaces it. */
export function showProgress(text: string): void {
  const now = performance.now();
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || now < PROGRESS_AFTER_MS) return;
  if (progressAt !== undefined && now - progressAt < PROGRESS_EVERY_MS) return;
  progressAt = now;
  process.stderr.write(ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
}

export function clearProgress(): void {
  if (progressAt !== undefined) process.stderr.write(ERASE_LINE);
  progressAt = undefined;
}

/** Output that is lost fails the command. Either way it finishes, so that a recording is saved and a status is true. */
export function watchOutput(): void {
  const lose = (error: NodeJS.ErrnoException): void => {
    write = () => {};
    // A reader such as `head` may leave early.
    if (error.code === 'EPIPE') return;
    tell(`loopstep: The output could not be written, and is not whole. ${error.message}.`);
    process.once('exit', () => (process.exitCode = EXIT.unusable));
  };
  process.stdout.once('error', lose).on('error', () => {});
  process.stderr.on('error', () => {});
  if (!fstatSync(1).isFile()) return;
  // Node's stream takes no notice when a file has room for only part of a write.
  write = (data) => {
    try {
      writeFileSync(1, data);
    } catch (error) {
      lose(error as Error);
    }
  };
}
