import { basename } from 'node:path';
import { isError } from '@/lib/contract/check';
import { checkConversation } from '@/lib/contract/conversation';
import { dotted } from '@/lib/contract/path';
import type { Stance } from '@/lib/contract/request';
import type { Finding } from '@/lib/contract/rule';
import { withFileAllowance } from '@/lib/contract/validator';
import { NotATrace } from '@/lib/formats/limits';
import { isEmpty, isToolList } from '@/lib/formats/partial';
import { readConversations, type Trace } from '@/lib/formats/read';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import { EXIT, oneOf, parseFlags, UsageError, type Command, type ExitStatus } from './command';
import { describeFindings, summarise } from './check-output';
import { filesUnder, groupFiles, openFile, type FileGroup } from './inputs';
import { print, report, tell } from './output';

const check: Command = async (args) => {
  const { values, positionals } = parseFlags(args, { json: { type: 'boolean' }, as: { type: 'string' } });
  if (positionals.length === 0) throw new UsageError('Name a file to check.');
  const as = values.as === undefined ? undefined : oneOf('as', values.as, ['request']);
  const printer = values.json ? JSON_LINES : TEXT;
  let status: ExitStatus = EXIT.fine;
  for (const path of positionals) {
    const own = await checkPath(path, as, printer);
    if (own > status) status = own;
  }
  return status;
};

export default check;

interface Checked {
  readonly files: FileGroup;
  readonly trace: Trace;
  /** A list for each of the trace's conversations. */
  readonly findings: readonly Finding[][];
}

interface Printer {
  checked(checked: Checked): void;
  /** `skipped` is for a file in a folder that is no trace, and `error` for any other that was not read. */
  unread(file: string, kind: 'error' | 'skipped', reason: string): void;
}

/** Gives the worst status of the files that a path names. */
async function checkPath(path: string, as: Stance | undefined, printer: Printer): Promise<ExitStatus> {
  const statuses = new Set<ExitStatus>();
  for (const files of await groupFiles(await filesUnder(path))) {
    try {
      const checked = await checkFiles(files, as);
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

async function checkFiles(files: FileGroup, as: Stance | undefined): Promise<Checked> {
  const trace = await readConversations(await Promise.all(files.map(openFile)), { whole: 'documents' });
  for (const note of trace.notes) tell(`${files[0]}: ${note}`);
  const findings = withFileAllowance(() =>
    trace.conversations.map((conversation) =>
      isToolList(conversation)
        ? checkConversation(conversation).filter(({ path }) => path[0] === 'tools')
        : checkConversation(conversation, as),
    ),
  );
  if (trace.conversations.every(isEmpty) && findings.flat().length === 0)
    throw new Error('It holds no message and no tool, so there is nothing to check.');
  return { files, trace, findings };
}

function statusOf({ trace, findings }: Checked): ExitStatus {
  if (trace.gaps.length > 0) return EXIT.unusable;
  return findings.flat().some(isError) ? EXIT.failed : EXIT.fine;
}

/** The file that has a finding's line. */
const fileOf = (files: FileGroup, finding: Finding): string =>
  files.find((name) => basename(name) === finding.file) ?? files[0];

const JSON_LINES: Printer = {
  checked({ files, trace: { format, gaps }, findings: lists }) {
    const [file, ...others] = files;
    const findings = lists.flatMap((list, conversation) =>
      list.map((finding) => {
        const { rule, severity, path, line, tool, message, cause, apiError, recorded, fix } = finding;
        return {
          rule,
          severity,
          path: dotted(path),
          line,
          file: finding.file && fileOf(files, finding),
          message,
          conversation,
          tool,
          cause,
          api_error: recorded ?? apiError,
          fixable: fix !== undefined,
        };
      }),
    );
    print(stringifyJson({ file, format, findings, ...(gaps.length > 0 && { error: gaps.join(' ') }) }));
    for (const other of others) print(stringifyJson({ file: other, part_of: file }));
  },
  unread: (file, kind, reason) => print(stringifyJson({ file, [kind]: reason })),
};

const TEXT: Printer = {
  checked({ files, trace: { format, conversations, gaps }, findings: lists }) {
    const [file, ...others] = files;
    lists.forEach((findings, index) => {
      if (findings.length === 0) return;
      const heading =
        conversations.length > 1 ? `${file}, conversation ${index}: ${conversations[index]?.title}` : file;
      report([heading, ...describeFindings(findings, (finding) => fileOf(files, finding)), '']);
    });
    const findings = lists.flat();
    const verdict =
      gaps.length === 0
        ? summarise(findings)
        : `only part was read, so there is no verdict.${findings.length > 0 ? ' What is listed may come of the missing part.' : ''}`;
    const company = others.length > 0 ? `, with ${plural(others.length, 'more file')}` : '';
    report([`${file} (${format}${company}): ${verdict}`]);
  },
  unread: (file, kind, reason) => tell(`${file}: ${kind === 'skipped' ? 'Skipped. ' : ''}${reason}`),
};
