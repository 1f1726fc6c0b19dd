import { useState, type ClipboardEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Field } from '@/components/ui/Field';
import { onEnter } from '@/components/ui/keys';
import { Note, Sentence } from '@/components/ui/Note';
import { isApiError, type ApiError } from '@/lib/contract/api-error';
import { dotted } from '@/lib/contract/path';
import t from '@/lib/messages/en/problems';
import { explainError, useExplain } from '@/lib/store/findings/explain';
import { openDialog } from '@/lib/store/ui';
import { RuleExplanation } from './Explanation';

export default function ExplainDialog(): ReactNode {
  const { text, explained } = useExplain();
  const submit = (): unknown => text.trim() && explainError(text);
  // The box holds one error, so one that is pasted takes the place of the last.
  const replace = ({ currentTarget }: ClipboardEvent<HTMLTextAreaElement>): void => {
    if (explained || isApiError(text)) currentTarget.select();
  };
  return (
    <Dialog title={t.explainError}>
      {!process.env.LOOPSTEP_REPORT && (
        <Field label={t.errorField}>
          <textarea
            data-autofocus
            className="field font-mono text-xs"
            rows={4}
            spellCheck={false}
            placeholder="messages.2: `tool_use` ids were found without `tool_result` blocks…"
            value={text}
            onChange={({ target }) => useExplain.setState({ text: target.value, explained: undefined })}
            onPaste={replace}
            onKeyDown={onEnter(submit, { modified: true })}
          />
        </Field>
      )}
      {explained && !explained.target ? (
        <Meaning key={text} error={explained.error} />
      ) : (
        <Button variant="primary" className="self-end" disabled={!text.trim()} onClick={submit}>
          {t.explain}
        </Button>
      )}
    </Dialog>
  );
}

function Meaning({ error: { rules, path } }: { error: ApiError }): ReactNode {
  const [chosen, choose] = useState(0);
  const rule = rules[chosen];
  return (
    <>
      {rules.length > 1 && (
        <div role="group" aria-label={t.causes} className="flex flex-wrap items-center gap-1.5 text-sm">
          <p className="w-full text-muted">{t.sameWords({ count: rules.length })}</p>
          {rules.map(({ id }, index) => (
            <Button
              key={id}
              small
              variant={index === chosen ? 'primary' : 'outline'}
              aria-pressed={index === chosen}
              onClick={() => choose(index)}
            >
              {id}
            </Button>
          ))}
        </div>
      )}
      {rule ? <RuleExplanation rule={rule} /> : <Note tone="warn">{t.unknownWords}</Note>}
      {!process.env.LOOPSTEP_REPORT && (
        <Note>
          <p>
            <Sentence>{t.toSee({ place: path ? `\`${dotted(path)}\`` : t.thePlace })}</Sentence>
            <button type="button" className="link" onClick={() => openDialog('open')}>
              {t.openItsTrace}
            </button>
            .
          </p>
        </Note>
      )}
    </>
  );
}
