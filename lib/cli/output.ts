/** A line of data, on standard output. */
export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}

/** A line for the person at the terminal, on standard error. */
export function tell(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** A reader such as `head` may leave early. The command still finishes, so that its exit status is true. */
export function ignoreClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
}
