import { use, useMemo, useState, type ReactNode } from 'react';
import { JsonView } from '@/components/ui/JsonView';
import { LongText } from '@/components/ui/LongText';
import { Sought, useHiddenMatch } from '@/components/ui/sought';
import t from '@/lib/messages/en/blocks';
import { tryParseJson, type Json } from '@/lib/protocol/json';

/** How many values of a call's input or a result are unfolded at first. */
const JSON_BUDGET = 24;
const LONGEST_JSON_STRING = 1_000_000;
const SURELY_UNFOLDED = 300;

export function Code({ text, label }: { text: string; label?: string }): ReactNode {
  return (
    <div dir="auto" className="font-mono text-sm wrap-anywhere whitespace-pre-wrap">
      {label && <span className="block font-sans text-xs text-muted">{label}</span>}
      <LongText text={text} />
    </div>
  );
}

/** A tool's output: structured where the string holds JSON, else exactly as it is. */
export function Output({ text }: { text: string }): ReactNode {
  const json = useMemo(
    () => (text.length < LONGEST_JSON_STRING && /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined),
    [text],
  );
  // As plain text it can show a match that would be folded away.
  const hasDeepMatch = useHiddenMatch(text, SURELY_UNFOLDED) !== undefined;
  if (text === '') return <Aside>{t.empty}</Aside>;
  return json === undefined || hasDeepMatch ? <Code text={text} /> : <Data value={json} />;
}

export function Data({ value }: { value: Json | undefined }): ReactNode {
  return value === undefined ? <Aside>{t.missing}</Aside> : <JsonView value={value} budget={JSON_BUDGET} />;
}

/** Loopstep's own words among a trace's. */
export function Aside({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-sm wrap-anywhere text-muted">{children}</p>;
}

/** Its content is rendered only once it is open. It opens when a search leads to its block. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const isSought = use(Sought) !== undefined;
  const [open, setOpen] = useState(false);
  return (
    <details open={isSought} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="w-fit text-sm wrap-anywhere">{summary}</summary>
      {(open || isSought) && <div className="space-y-1.5 pt-1">{children}</div>}
    </details>
  );
}
