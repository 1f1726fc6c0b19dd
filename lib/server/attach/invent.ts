import { OWN_TOOLS, type Arrival, type Release } from '@/lib/model/attach';
import { authoredSource } from '@/lib/model/authored';
import { simulatorSource } from '@/lib/model/simulator';
import type { Json } from '@/lib/protocol/json';
import { kindOf, labelOf } from '@/lib/protocol/tools';
import type { Invented } from './inbox';

const LABEL = '[Simulated, not Claude] ';

/** The program really runs what is called, so a tool that can do anything has to be named. */
function mayCall(definition: Json, allowedTools: readonly string[]): boolean {
  const name = labelOf(definition);
  const kind = kindOf(definition);
  if (kind === 'server' || allowedTools.includes(name)) return true;
  return kind === 'user-defined' && name.toLowerCase() !== 'bash' && allowedTools.includes(OWN_TOOLS);
}

/** The simulator's reply, or the one that the user asked for in its place. */
export async function invent(
  { url, method }: Pick<Request, 'url' | 'method'>,
  { body, version, betas }: Arrival,
  allowedTools: readonly string[],
  { scenario, content, stopReason }: Release = {},
): Promise<Invented> {
  const source = content
    ? authoredSource(content, stopReason)
    : simulatorSource({
        simulation: { next: scenario },
        label: LABEL,
        mayCall: (definition) => mayCall(definition, allowedTools),
      });
  const headers = { 'anthropic-beta': betas.join(','), ...(version && { 'anthropic-version': version }) };
  const response = await source.fetch(url, { method, headers, body: body || undefined });
  response.headers.set('x-loopstep-source', source.kind);
  return { source: content ? 'you' : 'simulator', scenario, response };
}
