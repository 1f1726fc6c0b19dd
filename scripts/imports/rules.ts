import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { parseSync } from 'oxc-parser';
import type { Allowance } from './allowed';

/** From each file, or folder, to those that it imports. */
type Graph = Map<string, Set<string>>;

const ENDINGS = ['', '.ts', '.tsx', '/index.ts'];

/** Holds sources, by their paths from the project's root, against the allow-list, and looks for cycles. */
export function importFaults(
  sources: ReadonlyMap<string, string>,
  allowed: Readonly<Record<string, Allowance>>,
): string[] {
  const faults: string[] = [];
  const files: Graph = new Map();
  const folders: Graph = new Map();
  const layerOf = (path: string): string =>
    Object.keys(allowed).find((folder) => path.startsWith(`${folder}/`)) ?? folderOf(path);

  for (const [path, text] of sources) {
    const layer = layerOf(path);
    const { folders: below = [], packages = [] } = allowed[layer] ?? {};
    for (const specifier of specifiersIn(path, text)) {
      const target = resolve(path, specifier, sources);
      const name = target ? layerOf(target) : packageOf(specifier);
      if (name !== layer && !(target ? below : packages).includes(name))
        faults.push(`${path}: ${layer} may not import ${name} ("${specifier}").`);
      if (!target) continue;
      link(files, path, target);
      link(folders, folderOf(path), folderOf(target));
    }
  }
  const cycles = [...cyclesIn(files), ...cyclesIn(folders)];
  return [...faults, ...cycles.map((cycle) => `These import each other: ${cycle.join(' → ')}.`)];
}

/** Imports of types and those made on demand count too. */
function specifiersIn(path: string, text: string): Set<string> {
  const { staticImports, staticExports, dynamicImports } = parseSync(path, text).module;
  const statements = [...staticImports, ...staticExports.flatMap(({ entries }) => entries)];
  return new Set([
    ...statements.flatMap(({ moduleRequest }) => moduleRequest?.value ?? []),
    ...dynamicImports.flatMap(
      ({ moduleRequest: { start, end } }) => /^'(.*)'$/.exec(text.slice(start, end))?.[1] ?? [],
    ),
  ]);
}

/** Undefined for a package. */
function resolve(from: string, specifier: string, sources: ReadonlyMap<string, string>): string | undefined {
  if (!/^(\.|@\/)/.test(specifier)) return undefined;
  const base = specifier.startsWith('@/')
    ? posix.normalize(specifier.slice(2))
    : posix.join(posix.dirname(from), specifier);
  return ENDINGS.map((ending) => base + ending).find((path) => sources.has(path)) ?? base;
}

/** The first two levels of its folder, or a file at the root itself. */
const folderOf = (path: string): string => path.split('/').slice(0, -1).slice(0, 2).join('/') || path;

function packageOf(specifier: string): string {
  if (isBuiltin(specifier)) return 'node';
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

function link(graph: Graph, from: string, to: string): void {
  if (from !== to) graph.set(from, (graph.get(from) ?? new Set<string>()).add(to));
}

function cyclesIn(graph: Graph): string[][] {
  const cycles: string[][] = [];
  const seen = new Set<string>();
  const visit = (node: string, path: readonly string[]): void => {
    if (path.includes(node)) cycles.push([...path.slice(path.indexOf(node)), node]);
    if (seen.has(node)) return;
    seen.add(node);
    for (const next of graph.get(node) ?? []) visit(next, [...path, node]);
  };
  for (const node of graph.keys()) visit(node, []);
  return cycles;
}
