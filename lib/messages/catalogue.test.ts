import { readdirSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { fill, messages, spoken } from './catalogue';
import shell from './en/shell';
import { speak } from './speak';
import chinese from './zh-TW';

afterEach(() => speak('en'));

test('a part changes language in place, and the latest wish wins', async () => {
  await Promise.all([speak('zh-TW'), speak('en')]);
  expect(shell.step).toBe('Step');
  await speak('zh-TW');
  expect(shell.step).toBe('單步');
  expect(shell.withShortcut({ action: shell.back, keys: 'B' })).toBe('倒退（B）');
});

test('whoever hears of a change reads the new language', async () => {
  const heard: string[] = [];
  const stop = spoken.listen(() => heard.push(shell.step));
  await speak('zh-TW');
  await speak('en');
  stop();
  expect(heard).toEqual(['單步', 'Step']);
});

const sources = ['app', 'components', 'lib'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
    .map((path) => readFileSync(`${folder}/${path}`, 'utf8')),
);

describe.each(readdirSync('lib/messages/en').map((file) => file.replace('.ts', '')))('%s', async (name) => {
  const { default: part } = await import(`./en/${name}.ts`);
  const keys = Object.keys(part);

  test('is translated, with the same gaps', async () => {
    const gapsOf = (key: string): string[] => {
      const gaps = new Set<string>();
      const spy = new Proxy({}, { get: (_, gap: string) => gaps.add(gap).size + 1 });
      if (typeof part[key] === 'function') part[key](spy);
      return [key, ...[...gaps].sort()];
    };
    const english = keys.map(gapsOf);
    await speak('zh-TW');
    expect(keys.map(gapsOf)).toEqual(english);
    expect({ ...part }).toMatchObject(
      Object.fromEntries(Object.entries(chinese[name]).filter(([key]) => typeof part[key] === 'string')),
    );
  });

  // A key such as `why:end_turn` is looked up by a code, as t[`why:${reason}`].
  test('has no message that nothing shows', () => {
    const imported = new RegExp(`import (\\w+).* from '@/lib/messages/en/${name}'`);
    const users = sources.flatMap((source) => {
      const local = imported.exec(source)?.[1];
      return local ? [{ source, local }] : [];
    });
    const isUsed = (key: string): boolean =>
      users.some(({ source, local }) =>
        key.includes(':')
          ? source.includes(`\`${key.split(':')[0]}:\${`)
          : new RegExp(`\\b${local}\\.${key}\\b|'${key}'`).test(source),
      );
    expect(keys.filter((key) => !isUsed(key))).toEqual([]);
  });
});

test('values stay as they are, and a count chooses its form', () => {
  const t = messages('test', {
    pair: fill('{first} and {second}'),
    calls: fill({ one: 'a call', other: '{count} calls' }),
  });
  expect(t.pair({ first: '$& {second}', second: 2027 })).toBe('$& {second} and 2027');
  expect([0, 1, 1200].map((count) => t.calls({ count }))).toEqual(['0 calls', 'a call', '1,200 calls']);
});
