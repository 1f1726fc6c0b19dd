import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { followLessons } from './lessons';
import { print, report, tell } from './output';
import command from './test';

vi.mock('./output');

const SOUND = readFileSync('lib/lessons/fixtures/v1.lesson.md', 'utf8');
const UNSOLVED = SOUND.replace('solution: [run]', 'solution: [step]');
const UNREADABLE = SOUND.replace('in_order', 'in_ordr');
const lineOf = (part) => SOUND.split('\n').findIndex((line) => line.includes(part)) + 1;

let at;
beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
  at = (name = '') => join(folder, name);
  mkdirSync(at('week 2'));
  writeFileSync(at('a.md'), SOUND);
  writeFileSync(at('README.md'), '# The course');
  return () => {
    rmSync(folder, { recursive: true });
    vi.clearAllMocks();
  };
});

const reported = () => vi.mocked(report).mock.calls.flat(2).join('\n');

test("a folder's lessons are played, and a solution that fails is named with its line in every form", async () => {
  expect(await command([at()])).toBe(0);
  expect(reported()).toContain('✓ When the bank says no');

  const [file, line] = [at('week 2/b.md'), lineOf('solution: [run]')];
  writeFileSync(file, UNSOLVED);
  expect(await command([at()])).toBe(1);
  expect(reported()).toContain(`${file}:${line}: The solution does not pass.`);

  expect(await command([at(), '--json', '--case', 'look', '--junit', at('out.xml')])).toBe(1);
  expect(JSON.parse(vi.mocked(print).mock.calls[0][0])).toMatchObject({
    source: 'simulator',
    lessons: [{ passed: true }, { file, passed: false, steps: [{ status: 'failed', failures: [{ line }] }] }],
  });
  expect(readFileSync(at('out.xml'), 'utf8')).toContain('<testsuites tests="2" failures="1"');
});

test('a lesson runs beside a suite, and a page with front matter there is left alone', async () => {
  writeFileSync(at('a.suite.yaml'), '---\ncases: [{ prompt: Hi }]');
  writeFileSync(at('page.md'), '---\ntitle: About\n---\n## Us');
  expect(await command([at(), '--source', 'simulator'])).toBe(0);
  expect(reported()).toMatch(/a lesson, 3 steps[^]*1 case/);
});

test('what cannot be read as a lesson, or is asked for the API, is refused', async () => {
  writeFileSync(at('b.md'), UNREADABLE);
  await expect(command([at()])).rejects.toThrow(`b.md: Line ${lineOf('in_order')}:`);
  await expect(command([at('README.md')])).rejects.toThrow('Line 1: A lesson begins');
  await expect(command([at('a.md'), '--source', 'api'])).rejects.toThrow('on the simulator');
});

test('--lessons names a faulty lesson with its line, and follows the folder', async () => {
  writeFileSync(at('b.md'), UNREADABLE);
  const read = await followLessons([at(), at('a.md')]);
  expect(vi.mocked(tell).mock.calls).toEqual([
    [expect.stringContaining(`b.md: Line ${lineOf('in_order')}:`)],
  ]);
  rmSync(at('b.md'));
  writeFileSync(at('week 2/c.md'), UNSOLVED);
  expect(await read()).toEqual([
    { name: at('a.md'), text: SOUND },
    { name: at('week 2/c.md'), text: UNSOLVED },
  ]);
  await expect(followLessons([at('missing')])).rejects.toThrow('Cannot read');
});
