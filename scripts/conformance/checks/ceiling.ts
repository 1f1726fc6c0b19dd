import { record } from '@/lib/conversation/recorder';
import { tokensBoundBySize, unboundedPartOf } from '@/lib/experiments/ceiling';
import { usageOf } from '@/lib/protocol/usage';
import type { Report } from '../check';
import { readRecordings } from '../recordings';
import { Tally } from '../tally';

const STREAMED = { status: 200, headers: new Headers({ 'content-type': 'text/event-stream' }) };

/** Holds the dollar limit's bound on a request's input against what the API really billed. */
export default function ceiling(): Report {
  const tally = new Tally();
  for (const { source, request, response, sse, doubtful } of readRecordings()) {
    const usage = usageOf(sse ? record(STREAMED, sse, []).response : (response ?? undefined));
    if (!request || !usage) continue;
    const bound = tokensBoundBySize(request);
    if (unboundedPartOf(request)) tally.count('have a part that nothing bounds');
    else if (bound === undefined) tally.count('would be counted first');
    else if (usage.input <= bound) tally.count('are within the bound by size');
    else if (doubtful) tally.count('pass it, but the recording is doubtful');
    else tally.fault(`${source}: billed for ${usage.input} tokens, above the bound of ${bound}`);
  }
  return tally.report(`${tally.total} recorded requests with usage`);
}
