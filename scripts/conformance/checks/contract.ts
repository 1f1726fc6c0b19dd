import { readApiError } from '@/lib/contract/api-error';
import { checkBody, isError } from '@/lib/contract/check';
import { failureFrom } from '@/lib/protocol/failure';
import { asList, asObject, isList } from '@/lib/protocol/json';
import type { Report } from '../check';
import { readRecordings, type Recording } from '../recordings';
import { Tally } from '../tally';

/** The refusals that a body cannot decide. */
const UNDECIDABLE: readonly [RegExp, string][] = [
  [/too complex for compilation/, 'a limit that is not published, of which the checker warns'],
  [/prompt is too long/, 'the recording holds a placeholder for the long text'],
];

export default function checkContract(): Report {
  const accepted = new Tally();
  const refused = new Tally();
  const saved = new Tally();
  for (const recording of readRecordings()) {
    const { request, status, source, betas, doubtful } = recording;
    if (!request || (status !== 200 && status !== 400)) continue;
    // An empty list may mean that the header was not recorded.
    const errors = checkBody(request, 'request', betas.length > 0 ? { betas } : {}).findings.filter(isError);
    const rules = errors.map(({ rule }) => rule);
    if (status === 400) judgeRefusal(recording, rules, refused);
    else if (errors.length === 0) accepted.count('have no error');
    else if (doubtful) accepted.count(`differ (${rules.join(', ')}), and are doubtful: ${doubtful}`);
    else accepted.fault(`${source} got a 200, but has ${rules.join(', ')}`);
    if (status === 200 && !doubtful) judgeRecord(recording, saved);
  }
  const reports = [
    accepted.report(`Of ${accepted.total} requests that got a 200:`),
    refused.report(`Of ${refused.total} that got a 400:`),
    saved.report(`Of ${saved.total} saved with their response as the last message:`),
  ];
  return { lines: reports.flatMap(({ lines }) => lines), faults: reports.flatMap(({ faults }) => faults) };
}

function judgeRecord({ request, response, source }: Recording, tally: Tally): void {
  const { content } = asObject(response);
  if (!isList(content)) return;
  const messages = [...asList(asObject(request).messages), { role: 'assistant', content }];
  const error = checkBody({ ...asObject(request), messages }, 'file').findings.find(isError);
  if (error) tally.fault(`${source}, saved with its response, has ${error.rule}`);
  else tally.count('have no error');
}

function judgeRefusal(
  { response, source, doubtful }: Recording,
  rules: readonly string[],
  tally: Tally,
): void {
  const { message } = failureFrom(response);
  const reason = UNDECIDABLE.find(([wording]) => wording.test(message))?.[1] ?? doubtful;
  if (readApiError(message).rules.some(({ id }) => rules.includes(id)))
    tally.count('are predicted, by the rule that the API names');
  else if (reason) tally.count(`cannot be decided from the body: ${reason}`);
  else tally.fault(`${source} got "${message}", but has [${rules.join(', ')}]`);
}
