import { useEffect, useMemo, useState } from 'react';
import { branchOf } from '@/lib/conversation/conversation';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { API_VERSION } from '@/lib/protocol/models';
import { builtInOf, familyOf } from '@/lib/protocol/tools';
import { estimateTokens } from '@/lib/protocol/usage';
import { apiSource, useModel } from './model';
import { useWorkbench } from './workbench';

export interface TokenCost {
  readonly tokens: number;
  readonly counted: boolean;
  /** Why the API gave no count. */
  readonly failure?: string;
}

const DEBOUNCE_MS = 700;

/** Offering any tool at all adds instructions to the prompt. Counting beside this one leaves those out. */
const BASELINE_TOOL = { name: 'loopstep_baseline', input_schema: { type: 'object' } };

const counts = new Map<string, Promise<number>>();
let queue: Promise<unknown> = Promise.resolve();

/** Asks once for each set of tools, and one request at a time. A failure is asked again the next time. */
function countWith(model: Json | undefined, tools: readonly Json[]): Promise<number> {
  const body = { model, tools: [BASELINE_TOOL, ...tools], messages: [{ role: 'user', content: 'Hello' }] };
  const key = stringifyJson(body);
  const known = counts.get(key);
  if (known) return known;
  const count = queue.then(async () => {
    const { countTokens } = await import('@/lib/model/client');
    const betas = tools.flatMap((tool) => builtInOf(tool)?.beta ?? []);
    return countTokens(await apiSource(), { body, betas, version: API_VERSION });
  });
  counts.set(key, count);
  queue = count.catch(() => counts.delete(key));
  return count;
}

async function countTool(model: Json | undefined, definition: Json): Promise<TokenCost> {
  try {
    const baseline = await countWith(model, []);
    return { tokens: (await countWith(model, [definition])) - baseline, counted: true };
  } catch (error) {
    return { tokens: estimateTokens(definition), counted: false, failure: messageOf(error) };
  }
}

/** What a tool adds to each request. Only tools on screen are counted, and only while the source is the API. */
export function useTokenCost(definition: Json): TokenCost {
  const model = useWorkbench((state) => branchOf(state.conversation).setup.params.model);
  const apiKey = useModel((state) => (state.choice === 'api' ? state.apiKey : undefined));
  const question = useMemo(() => ({ model, definition, apiKey }), [model, definition, apiKey]);
  const [answer, setAnswer] = useState<{ question: object; cost: TokenCost }>();

  useEffect(() => {
    const { model, definition, apiKey } = question;
    // An MCP toolset's tools are known only to its server.
    if (apiKey === undefined || familyOf(definition) === 'mcp_toolset') return;
    const ask = async (): Promise<void> => setAnswer({ question, cost: await countTool(model, definition) });
    const timer = setTimeout(() => void ask(), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [question]);

  return answer?.question === question ? answer.cost : { tokens: estimateTokens(definition), counted: false };
}
