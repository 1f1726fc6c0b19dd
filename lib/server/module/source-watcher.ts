import { statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** An editor's save is several events, and a formatter's may follow it. */
const SETTLE_MS = 40;
const SOURCE_FILE = /\.([cm]?[jt]sx?|json)$/;

/** Watches files by way of their folders, since many editors save by putting a new file in the old one's place. */
export class SourceWatcher {
  /** While a module does not load, what it lacks may be a file that is not known yet. */
  watchesNeighbours = false;
  readonly #files = new Set<string>();
  readonly #folders = new Map<string, FSWatcher>();
  /** Folders that have gone, and are awaited in the nearest one above them. */
  readonly #missing = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  /** The files were read at `readSince` or later, so a change since then may have been missed. */
  add(paths: readonly string[], readSince: number): void {
    for (const path of paths) {
      const isNew = !this.#files.has(path);
      this.#files.add(path);
      this.#watchFolder(dirname(path));
      const changedAt = isNew ? statSync(path, { throwIfNoEntry: false })?.ctimeMs : undefined;
      if (changedAt && changedAt > readSince + 1) this.#changed();
    }
  }

  /** A folder that was deleted and made again, as by a checkout, is no longer the one that was watched. */
  renew(): void {
    const folders = new Set(Array.from(this.#files, (path) => dirname(path)));
    const stale = [...this.#folders.values()];
    this.#folders.clear();
    this.#missing.clear();
    for (const folder of folders) this.#watchFolder(folder);
    for (const watcher of stale) watcher.close();
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#folders.values()) watcher.close();
  }

  #watchFolder(folder: string): void {
    if (this.#folders.has(folder) || this.#missing.has(folder)) return;
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        const path = join(folder, name ?? '');
        const isNeighbour = SOURCE_FILE.test(path) || this.#folders.has(path);
        // A folder that is moved away reports its own name.
        const isFolder = this.#missing.has(path) || name === basename(folder);
        if (this.#files.has(path) || isFolder || (this.watchesNeighbours && isNeighbour)) this.#changed();
      });
      this.#folders.set(
        folder,
        watcher.on('error', () => watcher.close()),
      );
    } catch {
      this.#missing.add(folder);
      this.#watchFolder(dirname(folder));
    }
  }

  #changed(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.onChange, SETTLE_MS).unref();
  }
}
