import { useMemo, type ReactNode } from 'react';
import t from '@/lib/messages/en/turns';
import type { Json } from '@/lib/protocol/json';
import { validate } from '@/lib/protocol/schema';

const MOST_SHOWN = 5;

/** Whether a call's input fits its tool's schema. Unless the tool is strict, the API does not check. */
export default function InputCheck({ schema, input }: { schema: Json; input: Json }): ReactNode {
  const { mismatches, whyUnchecked } = useMemo(() => validate(schema, input), [schema, input]);
  if (!mismatches)
    return (
      <p className="w-full text-xs wrap-anywhere text-warn">{t.inputUnchecked({ why: whyUnchecked })}</p>
    );
  if (mismatches.length === 0) return <p className="ms-auto text-xs text-muted">{t.inputFits}</p>;
  return (
    <div className="w-full text-xs wrap-anywhere text-warn">
      <p className="font-medium">{t.inputBreaks}</p>
      {mismatches.slice(0, MOST_SHOWN).map(({ path, message }, index) => (
        <p key={index}>
          {path && <code>{path}: </code>}
          {message}
        </p>
      ))}
    </div>
  );
}
