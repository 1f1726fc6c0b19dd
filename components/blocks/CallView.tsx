import type { ReactNode } from 'react';
import { LongList } from '@/components/ui/LongList';
import { asObject, asString, keysOf, type Json, type JsonObject } from '@/lib/protocol/json';
import { Code, Data } from './parts';

/** More keys than this are data, not parameters. */
const MOST_PARAMETERS = 1000;

const hasLines = ([, value]: [string, Json | undefined]): boolean => asString(value).trim().includes('\n');

/** Code and the text of a file read better as lines than as JSON strings, so they follow the other fields. */
export function CallView({ block }: { block: JsonObject }): ReactNode {
  const input = asObject(block.input);
  const fields = keysOf(input).length > MOST_PARAMETERS ? [] : Object.entries(input);
  const texts = fields.filter(hasLines);
  if (texts.length === 0) return <Data value={block.input} />;
  const others = fields.filter((field) => !hasLines(field));
  return (
    <>
      {others.length > 0 && <Data value={Object.fromEntries(others)} />}
      <LongList items={texts} limit={5}>
        {([name, text]) => <Code key={name} label={name} text={asString(text)} />}
      </LongList>
    </>
  );
}
