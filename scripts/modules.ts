import { readdirSync } from 'node:fs';

/** The default export of each file in a folder, or of those named on the command line. */
export async function* modulesIn<Export>(folder: URL): AsyncGenerator<[name: string, Export]> {
  const wanted = process.argv.slice(2);
  for (const file of readdirSync(folder)) {
    const name = file.replace(/\.tsx?$/, '');
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    const module = (await import(new URL(file, folder).href)) as { default: Export };
    yield [name, module.default];
  }
}
