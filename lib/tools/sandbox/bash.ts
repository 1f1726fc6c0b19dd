import { asObject, asString, sameJson } from '@/lib/protocol/json';
import type { ResultSource } from '@/lib/tools/source';
import { sandboxed } from './executor';
import { WORKSPACE } from './paths';
import type { RunShellJob } from './shell-job';

/** Every later command would have to parse them again. */
const MAX_VARIABLE_CHARACTERS = 500_000;

export function bashSource(run: RunShellJob): ResultSource {
  return sandboxed(async (input, files, state, signal) => {
    const { command, restart } = asObject(input);
    if (restart === true) return { content: 'The shell has been restarted.', changes: { shell: null } };
    if (typeof command !== 'string') throw new Error('Error: Give a `command`, or `restart: true`.');

    const { directory, variables } = asObject(state.shell);
    const before = { directory: asString(directory) || WORKSPACE, variables: asString(variables) };
    const { output, status, shell, entries } = await run(
      { command, shell: before, entries: files.entries },
      signal,
    );
    files.replace(entries);
    const isKept = shell.variables.length <= MAX_VARIABLE_CHARACTERS;
    const warning = isKept
      ? ''
      : 'The variables are too large to keep, so they and the directory are as before.';
    const ending = status === 0 ? '' : `Exit status ${status}`;
    return {
      content: [output.replace(/\n$/, ''), warning, ending].filter(Boolean).join('\n') || '(no output)',
      isError: status !== 0,
      changes: isKept && !sameJson(shell, state.shell) ? { shell } : undefined,
    };
  });
}
