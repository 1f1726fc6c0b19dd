import { sendRequest } from '@/lib/model/client';
import { simulatorSource } from '@/lib/simulator';
import { isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { schemaMismatches } from '@/lib/protocol/schema';
import { assembleResponses, parseSse } from '@/lib/protocol/stream';
import { isCallTo } from '@/lib/protocol/tools';
import type { Report } from '../check';
import { readRecordings } from '../recordings';
import { Tally } from '../tally';

const callsIn = (response: JsonObject | null | undefined): Json[] =>
  asList(response?.content).filter((block) => isBlock(block, 'tool_use'));

/**
 * Real clients' tools and prompts are ones that the simulator has never seen. It must answer each, with input
 * that fits. How often it chooses as Claude did is only reported.
 */
export default async function simulator(): Promise<Report> {
  const tally = new Tally();
  for (const { source, request, status, betas, response, sse, doubtful } of readRecordings()) {
    const tools = asList(request?.tools);
    if (!request || status !== 200 || doubtful || tools.length === 0) continue;
    const outcome = await sendRequest(simulatorSource(), { body: request, betas, version: '2023-06-01' });
    const ours = callsIn(outcome.response);
    const theirs = callsIn(sse ? assembleResponses(parseSse(sse))[0]?.response : response);
    const misfits = (call: Json): boolean => {
      const { input_schema } = asObject(tools.find((tool) => isCallTo(call, tool)));
      return Boolean(schemaMismatches(input_schema, asObject(call).input ?? null)?.length);
    };
    if (outcome.failure) tally.fault(`${source}: ${outcome.failure.message}`);
    else if (outcome.response?.stop_reason === 'tool_use' && ours.some(misfits)) {
      tally.fault(`${source}: ${stringifyJson(ours)} breaks its schema`);
    } else tally.count(compare(ours[0], theirs[0]));
  }
  return tally.report(`${tally.total} accepted requests with tools, by the first client call in the reply:`);
}

function compare(ours: Json | undefined, theirs: Json | undefined): string {
  if (!ours) return theirs ? 'only Claude made a call' : 'neither made a call';
  if (!theirs) return 'only the simulator made a call';
  return asObject(ours).name === asObject(theirs).name
    ? 'both called the same tool'
    : 'they called different tools';
}
