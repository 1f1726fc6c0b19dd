import type { ReactNode } from 'react';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import { Code, Data } from './parts';

/** Code reads better as lines than as a JSON string. */
export function CallView({ block }: { block: JsonObject }): ReactNode {
  const [only, ...others] = Object.entries(asObject(block.input));
  const isScript = only && others.length === 0 && typeof only[1] === 'string' && only[1].includes('\n');
  return isScript ? <Code label={only[0]} text={only[1] as string} /> : <Data value={block.input} />;
}
