import { randomUUID } from 'node:crypto';
import { chmod, chown, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MAX_STREAM_BYTES, streamTooLarge } from '@/lib/formats/limits';
import { rescueTranscript } from '@/lib/formats/rescue';
import { describeRemark } from '@/lib/formats/rescue-account';
import { messageOf } from '@/lib/protocol/failure';
import { EXIT, UsageError, type ExitStatus } from './command';
import { openInputs } from './inputs';
import { printBytes, tell } from './output';

/** `loopstep fix FILE --to claude-code`. */
export async function rescue(path: string, inPlace: boolean): Promise<ExitStatus> {
  const [input, other] = await openInputs(path);
  if (input?.name !== path || other) throw new UsageError('Name the session’s own file, not a folder.');
  if (inPlace && (path === '-' || !(await stat(path)).isFile()))
    throw new UsageError('--in-place needs a file.');
  if (input.blob.size > MAX_STREAM_BYTES) throw streamTooLarge();
  const original = Buffer.from(await input.blob.arrayBuffer());
  const { file, changes, left, notes } = await rescueTranscript(new Blob([original]));
  const rescued = Buffer.from(await file.arrayBuffer());
  const backup =
    inPlace && changes.length > 0 && (await replaceFile(await realpath(path), original, rescued));
  if (!inPlace) printBytes(rescued);

  for (const change of changes) {
    tell(describeRemark(change));
    for (const loss of change.dropped ?? []) tell(`  Dropped: ${loss}.`);
  }
  for (const note of notes) tell(note);
  if (backup) tell(`Changed ${path}. The original is in ${backup}.`);
  if (left.length > 0)
    tell(['Could not mend:', ...left.map((fault) => `  ${describeRemark(fault)}`)].join('\n'));
  else if (changes.length === 0) tell('Found nothing that would stop this session, so nothing was changed.');
  return left.length > 0 ? EXIT.failed : EXIT.fine;
}

/** At any moment the path holds all of the old or all of the new. Gives the backup's path. */
async function replaceFile(path: string, original: Buffer, replacement: Buffer): Promise<string> {
  const { mode, uid, gid } = await stat(path);
  const options = { mode, flag: 'wx', flush: true };
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}`);
  try {
    await writeFile(temporary, replacement, options);
    // The umask may have narrowed the mode.
    await chmod(temporary, mode);
    // Under sudo, the session must stay its user's.
    if (process.getuid?.() === 0) await chown(temporary, uid, gid);
    const backup = await writeBackup((name) => writeFile(name, original, options), path);
    if (!original.equals(await readFile(path))) {
      await rm(backup);
      throw new Error('It changed while it was being read. Quit Claude Code first.');
    }
    await rename(temporary, path);
    return backup;
  } catch (cause) {
    throw new Error(`${path} was left as it is. ${messageOf(cause)}`, { cause });
  } finally {
    await rm(temporary, { force: true });
  }
}

/** An earlier backup is never overwritten. The name does not end in `.jsonl`, or it would be listed as a session. */
async function writeBackup(create: (name: string) => Promise<void>, path: string): Promise<string> {
  for (let number = 1; ; number++) {
    const name = `${path}.bak${number > 1 ? number : ''}`;
    try {
      await create(name);
      return name;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      // Half a backup would pass for a whole one.
      await rm(name, { force: true });
      throw error;
    }
  }
}
