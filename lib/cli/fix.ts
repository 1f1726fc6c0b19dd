import { isError } from '@/lib/contract/check';
import { CLAUDE_CODE_TRANSCRIPT } from '@/lib/contract/claude-code';
import { checkBranch } from '@/lib/contract/conversation';
import { dotted } from '@/lib/contract/path';
import { repair } from '@/lib/contract/repair';
import { bodyOf } from '@/lib/contract/request';
import { withFileAllowance } from '@/lib/contract/validator';
import { Unreadable } from '@/lib/formats/limits';
import { isEmpty, isToolList } from '@/lib/formats/partial';
import { readConversations } from '@/lib/formats/read';
import { stringifyJson } from '@/lib/protocol/json';
import { describeFindings } from './check-output';
import { EXIT, oneOf, parseFlags, UsageError, type Command, type ExitStatus } from './command';
import { openInputs } from './inputs';
import { print, tell } from './output';
import { rescue } from './rescue';

const fix: Command = async (args) => {
  const { values, positionals } = parseFlags(args, {
    as: { type: 'string' },
    to: { type: 'string' },
    'in-place': { type: 'boolean' },
  });
  const [file, ...others] = positionals;
  if (file === undefined || others.length > 0) throw new UsageError('Name one file to fix.');
  const as = values.as === undefined ? undefined : oneOf('as', values.as, ['request']);
  if (oneOf('to', values.to ?? 'request', ['request', 'claude-code']) === 'claude-code') {
    if (as) throw new UsageError('--as does not go with --to claude-code.');
    return rescue(file, values['in-place'] ?? false);
  }
  if (values['in-place']) throw new UsageError('--in-place goes with --to claude-code.');
  const { format, conversations, notes } = await readConversations(await openInputs(file), { whole: true });
  for (const note of notes) tell(note);
  if (conversations.every(isEmpty))
    throw new Unreadable('It holds no message and no tool, so there is nothing to fix.');

  const repairs = withFileAllowance(() =>
    conversations.map((conversation) => ({
      name: conversation.title,
      onlyTools: isToolList(conversation),
      ...repair(checkBranch(conversation, as)),
    })),
  );
  let status: ExitStatus = EXIT.fine;
  for (const { name, onlyTools, changes, report, caution } of repairs) {
    if (repairs.length > 1) tell(`${name}:`);
    print(stringifyJson(onlyTools ? report.request.tools : bodyOf(report.request)));
    for (const {
      path,
      fix: { title, dropped = [] },
    } of changes) {
      tell(`${dotted(path)}: ${title}.`);
      for (const loss of dropped) tell(`  Dropped: ${loss}.`);
    }
    if (caution) tell(caution);
    const left = report.findings.filter(isError);
    if (left.length > 0) {
      tell(['Could not mend:', ...describeFindings(left)].join('\n'));
      status = EXIT.failed;
    } else if (changes.length === 0) tell('There are no errors, so nothing was changed.');
  }
  if (format === CLAUDE_CODE_TRANSCRIPT && values.to === undefined)
    tell('That is an API request. To get the session itself back, add --to claude-code.');
  return status;
};

export default fix;
