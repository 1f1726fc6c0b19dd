// The program that a user's module runs in. `@/` means the user's tsconfig here, so only types are imported by it.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { register as registerCommonJs } from 'tsx/cjs/api';
import { register as registerEsm } from 'tsx/esm/api';
import type { ToolResult } from '@/lib/conversation/result-source';
import type { ToolListing } from '@/lib/local-api/remote-tools';
import type { ToolCall } from '@/lib/tools/source';
import { toolsExportedBy } from './exported-tools';
import type { FromHost, OwnTool, ToHost } from './messages';

/** These take most of a load's time, and do nothing on import that could depend on the user's code coming first. */
const LIBRARY = /node_modules[\\/](@anthropic-ai[\\/]sdk|ai|zod)[\\/].*\.[cm]?js$/;

const requireFile = createRequire(import.meta.url);
const imported: string[] = [];
const ownFiles = new Set<string>();
const calls = new Map<number, AbortController>();
let tools = new Map<string, OwnTool>();
let isLoading = false;

const send: (message: FromHost) => void = process.send?.bind(process) ?? (() => {});
// A program that finds this takes it for its process manager's.
delete process.send;

function noteFiles(paths: readonly string[]): void {
  const added = paths.filter((path) => !ownFiles.has(path) && !path.includes(`${sep}node_modules${sep}`));
  for (const path of added) ownFiles.add(path);
  if (added.length > 0) send({ kind: 'files', paths: added });
}

async function warm(libraries: readonly string[]): Promise<void> {
  for (const file of libraries) {
    if (isLoading) return;
    await (file.startsWith('file:') ? import(file) : requireFile(file));
  }
}

const librariesInUse = (): string[] =>
  [...imported, ...Object.keys(requireFile.cache)].filter((file) => LIBRARY.test(file));

async function load(path: string): Promise<ToolListing> {
  isLoading = true;
  try {
    tools = await toolsExportedBy((await import(pathToFileURL(path).href)) as object, path);
    return {
      tools: Array.from(tools.values(), ({ definition }) => definition),
      unhandled: [...tools].flatMap(([name, { run }]) => (run ? [] : name)),
    };
  } catch (error) {
    // The loader's thread may still be telling which files it read.
    await new Promise(setImmediate);
    return { tools: [], error: placed(error) };
  }
}

const isOwnFrame = (line: string): boolean =>
  /^\s+at .*:\d+:\d+\)?$/.test(line) &&
  !/node_modules|node:|module-host|exported-tools|ai-sdk-tool/.test(line);

/** An error with the lines of the user's code that it came from. */
function placed(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { stack = '', message, name } = error;
  if (name === 'TransformError' || message.startsWith('Transform failed'))
    return message.replace(/^.*\n/, '');
  const lines = stack.split('\n');
  const said = lines.filter((line) => !/^\s+at /.test(line) || isOwnFrame(line)).join('\n');
  const isUnplaced = error instanceof SyntaxError && stack.startsWith(name) && !lines.some(isOwnFrame);
  return (isUnplaced && firstSyntaxError()) || said || message;
}

/** Node gives the line of a syntax error in an ES module only when it prints the error itself. */
function firstSyntaxError(): string | undefined {
  for (const path of [...ownFiles].filter((file) => /\.m?js$/.test(file)).reverse()) {
    const { status, stderr } = spawnSync(process.execPath, ['--check', path], { encoding: 'utf8' });
    if (status) return stderr.split(/\n\s+at /)[0];
  }
  return undefined;
}

async function answer(serial: number, call: ToolCall): Promise<ToolResult> {
  const run = tools.get(call.name)?.run;
  if (!run) return { content: `The module has no handler named ${call.name}.`, isError: true };
  const controller = new AbortController();
  calls.set(serial, controller);
  return run(call, controller.signal, (error) =>
    console.error(`${call.name} threw ${placed(error)}`),
  ).finally(() => calls.delete(serial));
}

async function receive(message: ToHost): Promise<void> {
  if (message.kind === 'abort') return calls.get(message.serial)?.abort();
  // A library may have been upgraded since, and the load will find it where it now is.
  if (message.kind === 'warm') return warm(message.libraries).catch(() => {});
  const reply: FromHost =
    message.kind === 'load'
      ? { kind: 'loaded', listing: await load(message.path), libraries: librariesInUse() }
      : { kind: 'result', serial: message.serial, result: await answer(message.serial, message.call) };
  noteFiles(Object.keys(requireFile.cache));
  send(reply);
}

async function leave(): Promise<void> {
  await Promise.allSettled(Array.from(tools.values(), async ({ close }) => close?.()));
  process.exit();
}

process.setSourceMapsEnabled(true);
registerCommonJs();
registerEsm({
  onImport(url) {
    if (!url.startsWith('file:')) return;
    imported.push(url);
    noteFiles([fileURLToPath(url)]);
  },
});
process.on('message', (message: ToHost) => void receive(message));
process.stdin.on('end', () => void leave()).resume();
