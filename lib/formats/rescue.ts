import { wasRefused } from '@/lib/conversation/attempts';
import { bindingOf, thinkingFrom } from '@/lib/contract/binding';
import { readApiError } from '@/lib/contract/api-error';
import { checkRequest, isError } from '@/lib/contract/check';
import { CLAUDE_CODE_TRANSCRIPT, isTidiedByClaudeCode } from '@/lib/contract/claude-code';
import { Patch, type Fix } from '@/lib/contract/edits';
import { continuation } from '@/lib/contract/fixes';
import type { Path } from '@/lib/contract/path';
import { MAX_PASSES, MAY_BE_STALE, staleThinking } from '@/lib/contract/repair';
import type { CheckedRequest } from '@/lib/contract/request';
import { dropBlocks } from '@/lib/contract/results';
import type { Finding } from '@/lib/contract/rule';
import { withFileAllowance } from '@/lib/contract/validator';
import { branchOf } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { exchangeAt, stampAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { groupBy } from '@/lib/util/group';
import { plural } from '@/lib/util/count';
import { checkLimits } from './entries';
import { Unreadable } from './limits';
import { readConversations } from './read';
import type { Remark, Rescue } from './rescue-account';
import { recordEdits, TranscriptFile } from './transcript-file';

/** The history that `claude --resume` would send, checked. */
interface Resumed {
  readonly tree: Tree;
  readonly path: readonly NodeId[];
  readonly request: CheckedRequest;
  /** What the API would refuse, and Claude Code does not mend. */
  readonly faults: readonly Finding[];
  readonly tidied: number;
  /** The refusal that no response has followed. */
  readonly refusal?: { readonly message: string; readonly line?: number; readonly rules: readonly string[] };
}

/** The API refuses this thinking for what only it can see. */
const REFUSED_THINKING = /cannot be modified|Invalid `?(?:signature|data)`? in|bound to a different/;

/**
 * Mends what keeps a Claude Code session from resuming, in the transcript itself. Only the `content` of faulty
 * records changes. No line is added or removed, so every `uuid` and parent stays as it is.
 */
export async function rescueTranscript(blob: Blob): Promise<Rescue> {
  await checkLimits(blob);
  const file = new TranscriptFile(new Uint8Array(await blob.arrayBuffer()));
  const original = await resume(file);
  const changes: Remark[] = [];
  const notes: string[] = [];
  let resumed = original;
  const apply = async (fixes: readonly Fix[]): Promise<boolean> => {
    const made = mend(file, resumed, fixes);
    changes.push(...made);
    if (made.length > 0) resumed = await resume(file);
    return made.length > 0;
  };

  const { refusal } = original;
  const isThinkingRefused = REFUSED_THINKING.test(refusal?.message ?? '');
  // The API counts messages as Claude Code sent them, so its index does not say which block it means.
  if (isThinkingRefused && !original.faults.some(({ rule }) => refusal?.rules.includes(rule)))
    await apply([
      dropBlocks('Remove the thinking, which the API refused', thinkingFrom(original.request, 0)),
    ]);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const { faults, request } = resumed;
    if (!(await apply(faults.flatMap(({ fix }) => fix?.(request) ?? [])))) break;
  }
  const stale = staleThinking(original.request, resumed.request).map(({ fix }) => fix);
  if (bindingOf(resumed.request) === 'yes') await apply(stale);
  else if (stale.length > 0) notes.push(MAY_BE_STALE);
  if (resumed.tidied > 0)
    notes.push(`Left ${plural(resumed.tidied, 'fault')} that Claude Code mends by itself when it resumes.`);

  if (refusal && changes.length > 0)
    notes.push(
      'The old refusal stays in the transcript, so a check still lists it. That does not stop the session.',
    );

  const left = resumed.faults.map(({ path, message }): Remark => ({
    lines: linesAt(resumed, path),
    text: message,
  }));
  if (refusal && !original.faults.some(({ rule }) => refusal.rules.includes(rule)) && changes.length === 0) {
    left.push({
      lines: refusal.line ? [refusal.line] : [],
      text: `No message shows the fault behind the last refusal. If the session was rescued since, resume it. If not, the fault may be in an attachment, a tool or a setting. The API said: ${refusal.message}`,
    });
  }
  return {
    file: file.toBlob(),
    changes: changes.sort((a, b) => (a.lines[0] ?? 0) - (b.lines[0] ?? 0)),
    left,
    notes,
  };
}

async function resume(file: TranscriptFile): Promise<Resumed> {
  const records = file.records();
  const trace = records && (await readConversations([{ name: 'transcript', blob: records }]));
  const conversation = trace?.conversations.at(-1);
  if (conversation?.imported?.format !== CLAUDE_CODE_TRANSCRIPT)
    throw new Unreadable('This is not a Claude Code session file, as found under `~/.claude/projects`.');

  const { tree } = conversation;
  const { path, messages } = historyOf(conversation);
  const unanswered = new Set<NodeId | null>(path.slice(path.findLastIndex((id) => exchangeAt(tree, id)) + 1));
  const refused = tree.exchanges.findLast(
    (exchange) => wasRefused(exchange) && unanswered.has(exchange.parent),
  );
  const message = refused?.failure?.message ?? '';
  const refusal = refused && {
    message,
    line: refused.line,
    rules: readApiError(message).rules.map(({ id }) => id),
  };

  const { request, findings } = withFileAllowance(() =>
    checkRequest(branchOf(conversation).setup, [...messages, continuation()], 'record'),
  );
  // A refusal shows that this version of Claude Code did not tidy the fault, or that a doubt was well founded.
  const wasNamed = ({ rule }: Finding): boolean => refusal?.rules.includes(rule) ?? false;
  const errors = findings.filter(
    (finding) => finding.path[0] === 'messages' && (isError(finding) || wasNamed(finding)),
  );
  const isLeftAlone = (finding: Finding): boolean =>
    !wasNamed(finding) &&
    isTidiedByClaudeCode(finding, tree, path) &&
    // Other providers reuse their ids, and Claude Code would drop each call that has a mended id again.
    !(finding.rule === 'duplicate-call-id' && linesAt({ tree, path }, finding.path).some(file.isChanged));
  const faults = errors.filter((finding) => !isLeftAlone(finding));
  const tidied = errors.filter(
    (finding) => isLeftAlone(finding) && !linesAt({ tree, path }, finding.path).some(file.isChanged),
  ).length;
  return { tree, path, request, faults, tidied, refusal };
}

function linesAt({ tree, path }: Pick<Resumed, 'tree' | 'path'>, [, message, , block = 0]: Path): number[] {
  const id = path[Number(message)];
  return id === undefined ? [] : [stampAt(tree, id, Number(block))?.line ?? 1];
}

/** Applies the fixes that do not overlap, and that records can hold. */
function mend(file: TranscriptFile, { tree, path }: Resumed, fixes: readonly Fix[]): Remark[] {
  const patch = new Patch();
  const taken = fixes.flatMap((fix) => {
    const edits = fix.edits.map((edit) => recordEdits(edit, tree, path));
    return edits.every((some) => some !== undefined) && patch.add(fix) ? [{ fix, edits: edits.flat() }] : [];
  });
  const changed = new Set<number>();
  for (const [line, edits] of groupBy(
    taken.flatMap(({ edits }) => edits),
    (edit) => edit.line,
  )) {
    if (file.edit(line, edits)) changed.add(line);
  }
  return taken.flatMap(({ fix: { title, dropped }, edits }) => {
    const lines = [...new Set(edits.map(({ line }) => line))].filter((line) => changed.has(line));
    return lines.length > 0 ? [{ lines: lines.sort((a, b) => a - b), text: `${title}.`, dropped }] : [];
  });
}
