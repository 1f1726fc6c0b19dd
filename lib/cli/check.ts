import { isError } from '@/lib/contract/check';
import type { Stance } from '@/lib/contract/request';
import { SEVERITIES, type Finding, type Severity } from '@/lib/contract/rule';
import { withFileAllowance } from '@/lib/contract/validator';
import { NotATrace } from '@/lib/formats/limits';
import { isEmpty } from '@/lib/formats/partial';
import { readConversations } from '@/lib/formats/read';
import { messageOf } from '@/lib/protocol/failure';
import { groupFiles, namesOf } from '@/lib/traces/files';
import { findingsOf } from '@/lib/traces/findings';
import { refuseSuite } from '@/lib/traces/read';
import type { Group } from '@/lib/util/group';
import { EXIT, oneOf, parseFlags, UsageError, type Command, type ExitStatus } from './command';
import { JSON_LINES, summaryPrinter, textPrinter, type Checked, type Printer } from './check-output';
import { filesUnder, openForReading, showReading, namedFile } from './inputs';
import { clearProgress } from './output';

const check: Command = async (args) => {
  const { values, positionals } = parseFlags(args, {
    json: { type: 'boolean' },
    summary: { type: 'boolean' },
    level: { type: 'string', default: 'advice' },
    as: { type: 'string' },
  });
  if (positionals.length === 0) throw new UsageError('Name a file to check.');
  const as = values.as === undefined ? undefined : oneOf('as', values.as, ['request']);
  const level = oneOf('level', values.level, SEVERITIES);
  const printer = values.summary
    ? summaryPrinter(values.json)
    : values.json
      ? JSON_LINES
      : textPrinter(level);
  let status: ExitStatus = EXIT.fine;
  for (const path of positionals) {
    const own = await checkPath(path, { as, level }, printer);
    if (own > status) status = own;
  }
  clearProgress();
  printer.end?.();
  return status;
};

export default check;

interface Options {
  readonly as?: Stance;
  /** The mildest severity that is reported. */
  readonly level: Severity;
}

/** Gives the worst status of the files that a path names. */
async function checkPath(path: string, options: Options, printer: Printer): Promise<ExitStatus> {
  const statuses = new Set<ExitStatus>();
  const groups = await groupFiles(filesUnder(path).map(namedFile));
  for (const [index, group] of groups.entries()) {
    const files = namesOf(group);
    try {
      const checked = await checkFiles(files, options, (share) => showReading(index + share, groups.length));
      printer.checked(checked);
      statuses.add(statusOf(checked));
    } catch (error) {
      const isSkipped = error instanceof NotATrace && files[0] !== path;
      printer.unread(files[0], isSkipped ? 'skipped' : 'error', messageOf(error));
      if (!isSkipped) statuses.add(EXIT.unusable);
    }
  }
  if (statuses.size > 0) return Math.max(...statuses) as ExitStatus;
  printer.unread(path, 'error', 'There is no trace in this folder.');
  return EXIT.unusable;
}

async function checkFiles(
  files: Group<string>,
  { as, level }: Options,
  onProgress: (share: number) => void,
): Promise<Checked> {
  const inputs = await Promise.all(files.map(openForReading));
  refuseSuite(inputs);
  const trace = await readConversations(inputs, { whole: 'documents', onProgress });
  const findings = withFileAllowance(() => trace.conversations.map((one) => findingsOf(one, as)));
  if (trace.conversations.every(isEmpty) && findings.flat().length === 0)
    throw new Error('It holds no message and no tool, so there is nothing to check.');
  const isShown = ({ severity }: Finding): boolean =>
    SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(level);
  return { files, trace, findings: findings.map((list) => list.filter(isShown)) };
}

function statusOf({ trace, findings }: Checked): ExitStatus {
  if (trace.gaps.length > 0) return EXIT.unusable;
  return findings.flat().some(isError) ? EXIT.failed : EXIT.fine;
}
