import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, chmod, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { SUITES_PATH, type NamedTools, type SuiteOnDisk } from '@/lib/local-api/suites';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import type { LoadTools } from '@/lib/suites/read';
import { queue } from '@/lib/util/queue';
import { apiError } from './api-error';
import { checkedBody } from './checked';
import type { Service } from './server';

/** A request can name one of these suites by its index, but never a path. Only the text on disk names tools. */
export function suiteService(
  paths: readonly string[],
  toolsBeside: (suite: string) => LoadTools,
  modulesRevision: () => number,
): Service {
  const suites = paths.map((path) => new FollowedSuite(path, toolsBeside(path), modulesRevision));
  return {
    mount(app) {
      app.get(SUITES_PATH, (context) => context.json(paths));
      app.get(`${SUITES_PATH}/:index`, async (context) => {
        const suite = suites[Number(context.req.param('index'))];
        if (!suite) return context.notFound();
        const onDisk = await suite.read();
        return context.text(stringifyJson(onDisk.stamp === context.req.query('since') ? null : onDisk));
      });
      app.put(`${SUITES_PATH}/:index`, async (context) => {
        const suite = suites[Number(context.req.param('index'))];
        if (!suite) return context.notFound();
        const { text, replaces } = await checkedBody(context.req, (z) =>
          z.object({ text: z.string(), replaces: z.string() }),
        );
        if (await suite.write(text, replaces)) return context.json(null);
        return apiError(409, `${basename(suite.path)} has changed on disk, so nothing was written.`);
      });
    },
  };
}

class FollowedSuite {
  #latest: SuiteOnDisk | undefined;
  readonly #inTurn = queue();

  constructor(
    readonly path: string,
    private readonly loadTools: LoadTools,
    /** A module also changes with the files that it imports. */
    private readonly modulesRevision: () => number,
  ) {}

  read(): Promise<SuiteOnDisk> {
    return this.#inTurn(async () => {
      const known = this.#latest;
      if (known && known.stamp === (await this.#stampWith(known.tools.map(([name]) => name)))) return known;
      // Each stamp is taken before what it stands for is read, so a change in between shows the next time.
      const own = await stampOf(this.path);
      const text = await readFile(this.path, 'utf8');
      const names = await toolNamesIn(text);
      const stamp = await this.#stampWith(names, own);
      const tools: NamedTools = await Promise.all(
        names.map(async (name) => [name, await this.loadTools(name).catch(messageOf)] as const),
      );
      return (this.#latest = { text, tools, stamp });
    });
  }

  /** False where the file no longer holds `replaces`. At any moment it holds all of the old text or all of the new. */
  write(text: string, replaces: string): Promise<boolean> {
    return this.#inTurn(async () => {
      const path = await realpath(this.path);
      await access(path, constants.W_OK);
      const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}`);
      try {
        await writeFile(temporary, text, { mode: 0o600, flag: 'wx', flush: true });
        await chmod(temporary, (await stat(path)).mode);
        if ((await readFile(path, 'utf8')) !== replaces) return false;
        await rename(temporary, path);
        return true;
      } finally {
        await rm(temporary, { force: true });
      }
    });
  }

  async #stampWith(names: readonly string[], own?: string): Promise<string> {
    const others = await Promise.all(names.map((name) => stampOf(resolve(dirname(this.path), name))));
    return [own ?? (await stampOf(this.path)), ...others, this.modulesRevision()].join('_');
  }
}

const stampOf = (path: string): Promise<string> =>
  stat(path, { bigint: true }).then(
    ({ ino, size, ctimeNs }) => [ino, size, ctimeNs].join('-'),
    () => 'missing',
  );

async function toolNamesIn(text: string): Promise<string[]> {
  const { parseSuite, toolFilesOf } = await import('@/lib/suites/read');
  try {
    return [...new Set(Array.from(toolFilesOf(parseSuite(text)), ([, name]) => name))];
  } catch {
    // The page reads the text too, and says what is wrong with it.
    return [];
  }
}
