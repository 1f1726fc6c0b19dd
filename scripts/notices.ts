// Finds the work of others that the page and the command hold, and gathers the notices that must go with it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { CLI_BUNDLE } from './cli-bundle';

interface SourceMap {
  readonly sources?: readonly string[];
  readonly sections?: readonly { map: SourceMap }[];
}

interface Manifest {
  readonly name: string;
  readonly version?: string;
  readonly license?: string;
  readonly author?: string | { name: string };
  readonly dependencies?: Record<string, string>;
}

const NOTICE_FILE = /^(?:licen[cs]e|copying|notice|third-?party-?notices)(?:[.-]\w+)?(?:\.md|\.txt)?$/i;
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
/** These hold copies of some of their dependencies and do not say which, so all count. */
const OPAQUE = ['just-bash', 'monaco-editor'];
/** What a package ships without a word. */
const UNMENTIONED: Readonly<Record<string, string>> = {
  'monaco-editor':
    '--- codicon.ttf\n\nThe Codicons font (https://github.com/microsoft/vscode-codicons) is by Microsoft Corporation, ' +
    'under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).',
};
const RULE = '='.repeat(80);

const read = (path: string): string => readFileSync(path, 'utf8');
const manifestOf = (folder: string): Manifest => JSON.parse(read(join(folder, 'package.json'))) as Manifest;

const sourcesOf = ({ sources = [], sections = [] }: SourceMap): string[] => [
  ...sources,
  ...sections.flatMap(({ map }) => sourcesOf(map)),
];

/** The files that went into the page. What the style sheet imports, the fonts included, is in no source map. */
export function pageSources(mapFiles: readonly string[]): string[] {
  const mapped = mapFiles.flatMap((file) => sourcesOf(JSON.parse(read(file)) as SourceMap));
  const imported = read('app/globals.css').matchAll(/^@import '([^'.][^']*)'/gm);
  return [
    ...mapped.flatMap((url) => /\[project\]\/(.*)/.exec(decodeURIComponent(url))?.[1] ?? []),
    ...Array.from(imported, ([, name]) => `node_modules/${name}/package.json`),
  ];
}

export async function commandSources(): Promise<string[]> {
  const { metafile } = await build({ ...CLI_BUNDLE, write: false, metafile: true });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

function dependenciesOf(folder: string): string[] {
  return Object.keys(manifestOf(folder).dependencies ?? {}).flatMap(
    (name) => [join(folder, 'node_modules', name), join('node_modules', name)].find(existsSync) ?? [],
  );
}

/** By package, the notices in each folder on the way to a source: a package may hold copies of others. */
function noticeFiles(sources: readonly string[]): Map<string, Set<string>> {
  const packages = new Map<string, Set<string>>();
  const visited = new Set<string>();
  const visit = (folder: string): void => {
    const root = PACKAGE_FOLDER.exec(folder)?.[0];
    if (!root || folder.length < root.length || visited.has(folder)) return;
    visited.add(folder);
    if (folder !== root) visit(dirname(folder));
    // A package's own source map may name files that it does not ship.
    if (!existsSync(folder)) return;
    const files = packages.get(root) ?? new Set();
    packages.set(root, files);
    for (const name of readdirSync(folder)) if (NOTICE_FILE.test(name)) files.add(join(folder, name));
    if (OPAQUE.some((name) => folder === `node_modules/${name}`)) dependenciesOf(folder).forEach(visit);
  };
  for (const source of sources) visit(dirname(source.replace(/\.json\.\[json\].*/, '.json')));
  return packages;
}

/** For a package that names its licence and leaves out the text. */
function standardNotice({ name, license, author = `The authors of ${name}` }: Manifest): string {
  if (license !== 'MIT') throw new Error(`${name} is bundled, and has no licence file.`);
  const holder = typeof author === 'string' ? author : author.name;
  const text = read('LICENSE').replace(/^Copyright.*/m, `Copyright (c) ${holder}`);
  return `--- The package has no licence file. This is the standard text.\n\n${text.trim()}`;
}

const OPENING =
  // Static hosts name no encoding for a text file, so the mark does.
  '\uFEFFLoopstep is under the MIT licence. Its page and its command include the work of others, whose notices follow.\n' +
  `The dependencies of ${OPAQUE.join(' and ')} are all listed, although only some of them are included.`;

export function noticesFor(sources: readonly string[], opening = OPENING): string {
  const sections = Array.from(noticeFiles(sources), ([folder, files]) => {
    const manifest = manifestOf(folder);
    const { name, version, license } = manifest;
    const texts = [...files]
      .toSorted()
      .map((file) => `--- ${relative(folder, file)}\n\n${read(file).trim()}`);
    const heading = `${RULE}\n${name} ${version}${license ? ` (${license})` : ''}\n${RULE}`;
    return [heading, texts.length > 0 ? texts : standardNotice(manifest), UNMENTIONED[name] ?? []]
      .flat()
      .join('\n\n');
  });
  return `${[opening, ...new Set(sections.toSorted())].join('\n\n\n')}\n`;
}
