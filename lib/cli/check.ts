import { isError } from '@/lib/contract/check';
import { checkConversation } from '@/lib/contract/conversation';
import { dotted } from '@/lib/contract/path';
import type { Stance } from '@/lib/contract/request';
import type { Finding } from '@/lib/contract/rule';
import { withFileAllowance } from '@/lib/contract/validator';
import { readConversations, type Trace } from '@/lib/formats/read';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import { EXIT, oneOf, parseFlags, UsageError, type Command, type ExitStatus } from './command';
import { describeFindings, summarise } from './check-output';
import { openInputs } from './inputs';
import { print, report, tell } from './output';

const check: Command = async (args) => {
  const { values, positionals } = parseFlags(args, { json: { type: 'boolean' }, as: { type: 'string' } });
  if (positionals.length === 0) throw new UsageError('Name a file to check.');
  const as = values.as === undefined ? undefined : oneOf('as', values.as, ['request']);
  let status: ExitStatus = EXIT.fine;
  for (const file of positionals) {
    const own = await checkFile(file, as, values.json ? printJson : printText).catch((error: unknown) => {
      if (values.json) print(stringifyJson({ file, error: messageOf(error) }));
      else tell(`${file}: ${messageOf(error)}`);
      return EXIT.unusable;
    });
    if (own > status) status = own;
  }
  return status;
};

export default check;

/** `findings` has a list for each of the trace's conversations. */
type Printer = (file: string, trace: Trace, findings: readonly Finding[][]) => void;

async function checkFile(file: string, as: Stance | undefined, show: Printer): Promise<ExitStatus> {
  const trace = await readConversations(await openInputs(file), { whole: true });
  for (const note of trace.notes) tell(`${file}: ${note}`);
  const findings = withFileAllowance(() =>
    trace.conversations.map((conversation) => checkConversation(conversation, as)),
  );
  show(file, trace, findings);
  return findings.flat().some(isError) ? EXIT.failed : EXIT.fine;
}

const printJson: Printer = (file, { format }, lists) => {
  const findings = lists.flatMap((list, conversation) =>
    list.map(({ rule, severity, path, tool, message, cause, apiError, recorded, fix }) => ({
      rule,
      severity,
      path: dotted(path),
      message,
      conversation,
      tool,
      cause,
      api_error: recorded ?? apiError,
      fixable: fix !== undefined,
    })),
  );
  print(stringifyJson({ file, format, findings }));
};

const printText: Printer = (file, { format, conversations }, lists) => {
  lists.forEach((findings, index) => {
    if (findings.length === 0) return;
    const heading =
      conversations.length > 1 ? `${file}, conversation ${index}: ${conversations[index]?.title}` : file;
    report([heading, ...describeFindings(findings), '']);
  });
  report([`${file} (${format}): ${summarise(lists.flat())}`]);
};
