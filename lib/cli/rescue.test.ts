import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { STUCK, transcriptOf } from '@/lib/formats/test-transcripts';
import fix from './fix';

vi.mock('node:fs/promises', { spy: true });

const STUCK_TEXT = transcriptOf(STUCK['a foreign call id']);
const MENDED = STUCK_TEXT.replaceAll('functions.Read:0', 'functions_Read_0');

let folder, file, out, err;
beforeEach(() => {
  [out, err] = ['', ''];
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((out += String(text))));
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((err += String(text))));
  folder = mkdtempSync(join(tmpdir(), 'loopstep-rescue-'));
  file = join(folder, 's.jsonl');
  writeFileSync(file, STUCK_TEXT, { mode: 0o600 });
  return () => {
    vi.restoreAllMocks();
    rmSync(folder, { recursive: true });
  };
});

test('prints the transcript, and each change with its lines', async () => {
  expect(await fix([file, '--to', 'claude-code'])).toBe(0);
  expect([out, readFileSync(file, 'utf8')]).toEqual([MENDED, STUCK_TEXT]);
  expect(err).toContain('lines 2, 3: Change the id');
});

test('--in-place follows a link, keeps the mode and every backup, and writes nothing without a change', async () => {
  const link = join(folder, 'link');
  symlinkSync(file, link);
  writeFileSync(`${file}.bak`, 'earlier');
  const { mode } = statSync(file);
  for (let time = 0; time < 2; time++) expect(await fix([link, '--to', 'claude-code', '--in-place'])).toBe(0);
  expect(readdirSync(folder).sort()).toEqual(['link', 's.jsonl', 's.jsonl.bak', 's.jsonl.bak2']);
  expect(['', '.bak', '.bak2'].map((end) => readFileSync(file + end, 'utf8'))).toEqual([
    MENDED,
    'earlier',
    STUCK_TEXT,
  ]);
  expect([out, statSync(file).mode, statSync(`${file}.bak2`).mode, lstatSync(link).isSymbolicLink()]).toEqual(
    ['', mode, mode, true],
  );
});

test('--in-place keeps a mode that the umask would narrow', async () => {
  chmodSync(file, 0o666);
  await fix([file, '--to', 'claude-code', '--in-place']);
  expect(statSync(file).mode & 0o777).toBe(0o666);
});

test('refuses a folder, and --in-place for a request', async () => {
  await expect(fix([folder, '--to', 'claude-code'])).rejects.toThrow('not a folder');
  await expect(fix([file, '--in-place'])).rejects.toThrow('goes with --to claude-code');
});

test('--in-place on a disk that fills up leaves the session, and no half of a backup', async () => {
  vi.mocked(writeFile).mockImplementation(async (name, data) => {
    const isBackup = (name as string).endsWith('.bak');
    writeFileSync(name as string, isBackup ? 'half' : (data as Buffer));
    if (isBackup) throw new Error('No space left.');
  });
  onTestFinished(() => void vi.mocked(writeFile).mockReset());
  await expect(fix([file, '--to', 'claude-code', '--in-place'])).rejects.toThrow(
    'left as it is. No space left.',
  );
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['s.jsonl'], STUCK_TEXT]);
});
