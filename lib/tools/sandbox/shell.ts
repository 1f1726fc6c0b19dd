import { Bash, getCommandNames, type InMemoryFs, type CommandName } from 'just-bash/browser';
import { clipped } from '@/lib/tools/clip';
import { refuseLongRanges } from './brace-ranges';
import { EncodingGuard } from './encoding-guard';
import { bytesOf, fileOfBytes, type Entries, type Entry } from './entries';
import { MAX_BYTES } from './file-system';
import { isSystemPath, WORKSPACE } from './paths';
import type { ShellJob, ShellOutcome } from './shell-job';

const MAX_OUTPUT_CHARACTERS = 30_000;
const USUAL_MODES = { file: 0o644, folder: 0o755 };

/** As many lines or fields as the largest file could have. just-bash's defaults stop most tools at 100,000. */
const MAX_ITEMS = 10_000_000;

/** The time limit is what bounds a command's work. These bound its memory. */
const LIMITS = {
  maxCommandCount: Number.MAX_SAFE_INTEGER,
  maxWorkUnits: Number.MAX_SAFE_INTEGER,
  maxLoopIterations: MAX_ITEMS,
  maxAwkIterations: MAX_ITEMS,
  maxSedIterations: MAX_ITEMS,
  maxJqIterations: MAX_ITEMS,
  maxArrayElements: MAX_ITEMS,
  maxQueryElements: MAX_ITEMS,
  maxCsvRows: MAX_ITEMS,
  maxStringLength: MAX_BYTES,
  // Every stage of a pipeline counts towards it.
  maxOutputSize: 5 * MAX_BYTES,
};

/** just-bash starts afresh on each `exec`, so the command runs between a restore and a save. */
const SCRIPT = `{ eval "$__variables"; unset __variables; cd "$OLDPWD" && cd -; } >/dev/null 2>&1
eval "unset __command; $__command"
{ __status=$?; set +eux; __saved=$(declare -p); } 2>/dev/null`;

const UNSAVED_VARIABLE = /^declare \S+ (\W|(__command|__status|BASHOPTS|SHELLOPTS|PIPESTATUS|PWD)=).*\n?/gm;

/** just-bash's `declare` cuts an array's element at a line break. A plain assignment does not. */
const ARRAY_DECLARATION = /^(declare -[aA] (\w+))=/gm;

/** What just-bash says of python3 and the like, which would mislead the model. */
const ADVICE_TO_EMBEDDERS = /command not available in browser environments\..*/g;

/** These need Node's zlib, which a page lacks. The command line goes without too, so that both give one result. */
const NEEDS_ZLIB = ['gzip', 'gunzip', 'zcat'];
const COMMANDS = getCommandNames().filter((name) => !NEEDS_ZLIB.includes(name)) as CommandName[];

/** What the bash worker does, in the browser and in Node. */
export const shellWorker = { prepare: async (): Promise<void> => {}, run };

/** Runs one command. The interpreter has these files and nothing else: no network, no host. */
async function run({ command, shell, entries }: ShellJob): Promise<ShellOutcome> {
  const fs = await mount(entries);
  const bash = new Bash({
    fs,
    commands: COMMANDS,
    cwd: (await fs.exists(shell.directory)) ? shell.directory : WORKSPACE,
    env: { HOME: WORKSPACE },
    executionLimits: LIMITS,
  });
  refuseLongRanges(bash, command);
  const { stdout, stderr, exitCode, env } = await bash.exec(SCRIPT, {
    env: { __command: command, __variables: shell.variables.replace(ARRAY_DECLARATION, '$1; $2=') },
  });
  const errors = stderr.replaceAll(ADVICE_TO_EMBEDDERS, 'command not found');
  const lineBreak = stdout && errors && !stdout.endsWith('\n') ? '\n' : '';
  return {
    output: clipped(stdout + lineBreak + errors, MAX_OUTPUT_CHARACTERS),
    // A command that exits the shell never reaches the save.
    status: Number(env.__status ?? exitCode),
    shell: env.__saved
      ? { directory: env.PWD ?? WORKSPACE, variables: env.__saved.replace(UNSAVED_VARIABLE, '') }
      : shell,
    entries: await fs.checked(command, entries, () => entriesOf(fs)),
  };
}

async function mount(entries: Entries): Promise<EncodingGuard> {
  // The slack is for the system's own files; the exact limit is applied when the files are saved.
  const fs = new EncodingGuard({}, { maxTotalBytes: 2 * MAX_BYTES });
  for (const [path, entry] of entries) {
    if (entry.type === 'link') await fs.symlink(entry.target, path);
    else {
      if (entry.type === 'folder') fs.mkdirSync(path, { recursive: true });
      else fs.writeFileSync(path, bytesOf(entry));
      if (entry.mode !== undefined) await fs.chmod(path, entry.mode);
    }
  }
  return fs;
}

async function entriesOf(fs: InMemoryFs): Promise<Entries> {
  const entries = new Map<string, Entry>();
  for (const path of fs.getAllPaths()) if (!isSystemPath(path)) entries.set(path, await entryAt(fs, path));
  return entries;
}

async function entryAt(fs: InMemoryFs, path: string): Promise<Entry> {
  const { isSymbolicLink, isDirectory, mode } = await fs.lstat(path);
  if (isSymbolicLink) return { type: 'link', target: await fs.readlink(path) };
  const entry = isDirectory ? ({ type: 'folder' } as const) : fileOfBytes(await fs.readFileBuffer(path));
  return mode === USUAL_MODES[isDirectory ? 'folder' : 'file'] ? entry : { ...entry, mode };
}
