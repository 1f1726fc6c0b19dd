import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { withPage } from '@/e2e/support/server-page';
import { claudeReplay, type MadePage } from '../claude-replay';
import { longestTaskSince, timeKey, timeOpening, withTranscript, type Opening } from '../open-trace';
import { median, type Figure } from '../suite';

const RUNS = 3;
const STEPS = 5;

type Measured = Opening & MadePage;

async function loopstep(file: string): Promise<Measured & { step: number; profileTask: number }> {
  const converting = Date.now();
  const html = execFileSync(process.execPath, ['bin/loopstep.js', 'convert', file, '--to', 'html'], {
    maxBuffer: Infinity,
    stdio: 'pipe',
  });
  writeFileSync(`${file}.report.html`, html);
  const conversion = Date.now() - converting;
  return withPage(async (page) => {
    const { first, last, longestTask } = await timeOpening(page, () =>
      page.goto(`${pathToFileURL(file).href}.report.html`, { waitUntil: 'commit' }),
    );
    const steps: number[] = [];
    while (steps.length < STEPS) steps.push(await timeKey(page, 'ArrowLeft'));
    const profiling = Date.now();
    await page.keyboard.press('2');
    await page.locator('canvas').first().waitFor();
    return {
      conversion,
      bytes: html.length,
      first: conversion + first,
      last: conversion + last,
      longestTask,
      step: median(steps),
      profileTask: await longestTaskSince(page, profiling),
    };
  });
}

const COMPARED: readonly [name: string, of: (run: Measured) => number, unit: string][] = [
  ['size', ({ bytes }) => bytes / 1e3, 'kB'],
  ['making', ({ conversion }) => conversion, 'ms'],
  ['opening, first message', ({ first, conversion }) => first - conversion, 'ms'],
  ['opening, last message', ({ last, conversion }) => last - conversion, 'ms'],
  ['opening, longest task', ({ longestTask }) => longestTask, 'ms'],
];

async function compare(file: string, iterations: number): Promise<Figure[]> {
  const [theirs, ours]: [Measured[], Awaited<ReturnType<typeof loopstep>>[]] = [[], []];
  while (ours.length < RUNS) {
    theirs.push(await claudeReplay(file, iterations));
    ours.push(await loopstep(file));
  }
  const figure = (name: string, values: number[], unit: string, target?: number): Figure => ({
    name: `${iterations} iterations: ${name}`,
    value: median(values),
    unit,
    target,
  });
  const steps = ours.map(({ step }) => step);
  const profileTasks = ours.map(({ profileTask }) => profileTask);
  return [
    ...COMPARED.flatMap(([name, of, unit]) => [
      figure(`claude-replay, ${name}`, theirs.map(of), unit),
      figure(name, ours.map(of), unit),
    ]),
    figure('a step, to its paint', steps, 'ms', 50),
    figure('showing the profile, longest task', profileTasks, 'ms'),
  ];
}

/** Makes a page of the same Claude Code transcripts with Loopstep and with claude-replay, and opens each from disk. */
export default async function* report(): AsyncIterable<Figure> {
  for (const iterations of [100, 10_000])
    yield* await withTranscript(iterations, 'claude-code', (file) => compare(file, iterations));
}
