import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openInputs } from '@/lib/cli/inputs';
import { readApiError } from '@/lib/contract/api-error';
import { isError } from '@/lib/contract/check';
import { checkBranch, checkConversation } from '@/lib/contract/conversation';
import { dotted } from '@/lib/contract/path';
import { repair } from '@/lib/contract/repair';
import type { Finding, Severity } from '@/lib/contract/rule';
import type { Conversation } from '@/lib/conversation/conversation';
import { readConversations } from '@/lib/formats/read';
import type { Report } from '../check';
import { SHARED } from '../recordings';
import { Tally } from '../tally';

type Expected =
  | { readonly accepted: true }
  | { readonly at_least: Severity; readonly at: string; readonly api_error?: string };

const FOLDER = join(SHARED, 'cases/faults');
const GRAVITY: readonly Severity[] = ['advice', 'warning', 'error'];

/** At the listed path, inside it or just above it. */
function liesAt({ path }: Finding, at: string): boolean {
  const own = dotted(path);
  return at === '' || `${own}.`.startsWith(`${at}.`) || own === at.replace(/\.[^.]*$/, '');
}

function faultIn(conversation: Conversation, expected: Expected): string | undefined {
  const findings = checkConversation(conversation);
  const mended = repair(checkBranch(conversation));
  if ('accepted' in expected) return findings.find(isError)?.rule;

  const { at_least: least, at, api_error: apiError } = expected;
  const finding = findings.find(
    (candidate) => liesAt(candidate, at) && GRAVITY.indexOf(candidate.severity) >= GRAVITY.indexOf(least),
  );
  if (!finding) return `no ${least} at ${at}`;
  const named = apiError && (readApiError(apiError).rules[0]?.id ?? 'no rule');
  if (named && named !== finding.rule) return `its error text is read as ${named}, not ${finding.rule}`;
  return mended.report.findings.some(isError) ? 'not repaired' : undefined;
}

export default async function checkFaults(): Promise<Report> {
  const cases = JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8')) as Record<string, Expected>;
  const tally = new Tally();
  for (const [name, expected] of Object.entries(cases)) {
    const { conversations } = await readConversations(await openInputs(join(FOLDER, name)), { whole: true });
    const fault = conversations[0] ? faultIn(conversations[0], expected) : 'not read';
    if (fault) tally.fault(`${name}: ${fault}`);
    else if ('accepted' in expected) tally.count('are accepted, and have no error');
    else tally.count('are found at their place, with any error repaired and its text recognised');
  }
  return tally.report(`Of ${tally.total} model-labelled faults and look-alikes:`);
}
