import { useEffect, useMemo, useState } from 'react';
import { branchOf } from '@/lib/conversation/conversation';
import { ToolTokenCounter } from '@/lib/model/tool-tokens';
import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';
import { familyOf } from '@/lib/protocol/tools';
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

const counter = new ToolTokenCounter(apiSource);

async function countTool(model: Json | undefined, definition: Json): Promise<TokenCost> {
  try {
    return { tokens: await counter.count(model, definition), counted: true };
  } catch (error) {
    return { tokens: estimateTokens(definition), counted: false, failure: messageOf(error) };
  }
}

/** What a tool adds to each request. Only tools on screen are counted, and only while the source is the API. */
export function useTokenCost(definition: Json): TokenCost {
  const model = useWorkbench((state) => branchOf(state.conversation).setup.params.model);
  const access = useModel((state) => (state.choice === 'api' ? state : undefined));
  const question = useMemo(() => ({ model, definition, access }), [model, definition, access]);
  const [latest, setLatest] = useState<{ question: object; cost: TokenCost }>();

  useEffect(() => {
    const { model, definition, access } = question;
    // An MCP toolset's tools are known only to its server.
    if (!access || familyOf(definition) === 'mcp_toolset') return;
    const ask = async (): Promise<void> => setLatest({ question, cost: await countTool(model, definition) });
    const timer = setTimeout(() => void ask(), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [question]);

  return latest?.question === question ? latest.cost : { tokens: estimateTokens(definition), counted: false };
}
