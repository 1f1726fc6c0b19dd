import { OWN_TOOLS, type Arrival, type Capture, type Release } from '@/lib/local-api/attach';
import { responseWith } from '@/lib/model/authored';
import { messageResponse } from '@/lib/model/http';
import { simulatorFetch } from '@/lib/simulator';
import { tryParseJson, type Json } from '@/lib/protocol/json';
import { SIMULATED } from '@/lib/protocol/simulated';
import { kindOf, labelOf } from '@/lib/protocol/tools';
import { apiError } from '../api-error';
import type { Asked } from './arrivals';
import { threadNotFound } from './threads';

/** A response made in this process, in place of the upstream's. */
export interface Invented extends Pick<Capture, 'source' | 'scenario'> {
  readonly response: Response;
}

const LABEL = '[Simulated, not Claude] ';
const INVENTED_ID = new RegExp(`(?<=^|"(?:request_)?id":")(?:msg|req)_${SIMULATED}_`);

/** By the simulator's id, how often it has been given. */
const timesGiven = new Map<string, number>();

/** The program really runs what is called, so a tool that can do anything has to be named. */
function mayCall(definition: Json, allowedTools: readonly string[]): boolean {
  const name = labelOf(definition);
  const kind = kindOf(definition);
  if (kind === 'server' || allowedTools.includes(name)) return true;
  return kind === 'user-defined' && name.toLowerCase() !== 'bash' && allowedTools.includes(OWN_TOOLS);
}

/** The simulator's response, or the one that the user asked for in its place. */
export async function invent(
  { url, method }: Pick<Request, 'url' | 'method'>,
  asked: Asked,
  allowedTools: readonly string[],
  release: Release = {},
): Promise<Invented> {
  const { arrival } = asked;
  if (release.content)
    return { source: 'you', response: written(arrival, release.content, release.stopReason) };
  const { version, betas, thread } = arrival;
  if (thread?.known === false) return { source: 'simulator', response: threadNotFound() };

  const body = asked.body();
  const { scenario } = release;
  const simulator = simulatorFetch({
    simulation: { next: scenario },
    label: LABEL,
    mayCall: (definition) => mayCall(definition, allowedTools),
  });
  const headers = { 'anthropic-beta': betas.join(','), ...(version && { 'anthropic-version': version }) };
  const simulated = await simulator(url, { method, headers, body: body || undefined });
  if (simulated.status === 400 && tryParseJson(body) === undefined) {
    return { source: 'simulator', response: apiError(400, 'The request body is not valid JSON.') };
  }
  // The simulator gives like requests the same ids, and a thread or a log needs one for each. Counting only those
  // that are alike keeps the other ids of a recording as they were when a request is added.
  const requestId = simulated.headers.get('request-id') ?? '';
  const count = (timesGiven.get(requestId) ?? 0) + 1;
  timesGiven.set(requestId, count);
  const numbered = (text: string): string => text.replace(INVENTED_ID, `$&${count}_`);
  const text = numbered(await simulated.text());
  simulated.headers.set('request-id', numbered(requestId));
  return { source: 'simulator', scenario, response: new Response(text, simulated) };
}

/** No model ran, but SDKs cannot do without `usage`. */
function written({ id, request }: Arrival, content: readonly Json[], stopReason?: string): Response {
  const response = messageResponse(request, {
    id: `msg_authored_${id}`,
    ...responseWith(request, content, stopReason),
    usage: { input_tokens: 0, output_tokens: 0 },
  });
  response.headers.set('request-id', `req_authored_${id}`);
  return response;
}
