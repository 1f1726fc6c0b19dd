import { Timer, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { lazy, Loading } from '@/components/ui/lazy';
import { IconButton } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import type { MockReply } from '@/lib/conversation/result-source';
import t from '@/lib/messages/en/mocks';
import type { Json } from '@/lib/protocol/json';
import { isCustomTool } from '@/lib/protocol/tools';
import { MAX_RESULT_CHARACTERS } from '@/lib/tools/mocks/job';
import { Choice } from './Choice';
import { FixedReply } from './FixedReply';
import { replyKinds, replyAs } from './starters';

const FunctionEditor = lazy(() => import('./FunctionEditor'));

const LONGEST_DELAY_MS = 600_000;

interface BodyProps {
  readonly reply: MockReply;
  readonly definition: Json;
  readonly onChange: (reply: MockReply) => void;
}

interface ReplyEditorProps extends BodyProps {
  /** Its place in a sequence, where it is in one. */
  readonly number?: number;
  /** For a change that loses what was typed. Without a reply, removes this one. */
  readonly onReplace: (reply?: MockReply) => void;
}

export function ReplyEditor({ number, onReplace, ...body }: ReplyEditorProps): ReactNode {
  const { reply, definition, onChange } = body;
  const [asksTiming, setAsksTiming] = useState(false);
  const hasTiming = Boolean(reply.delayMs || reply.async);
  return (
    <div
      role="group"
      aria-label={number ? t.replyNumber({ number }) : t.reply}
      className="space-y-1.5 border-t p-2"
    >
      <div className="flex items-center gap-2 text-sm">
        <span className="shrink-0 text-muted">{number ? t.callNumber({ number }) : t.reply}</span>
        <Choice
          label={t.replyKind}
          value={reply.kind}
          options={replyKinds()}
          onChange={(kind) => onReplace(replyAs(kind, reply, definition))}
        />
        <IconButton
          label={t.delayReply}
          icon={Timer}
          aria-expanded={asksTiming || hasTiming}
          disabled={hasTiming}
          onClick={() => setAsksTiming(!asksTiming)}
        />
        {number && <IconButton label={t.removeReply} once icon={X} onClick={() => onReplace()} />}
      </div>
      <Body {...body} />
      <div
        hidden={!asksTiming && !hasTiming}
        className="flex flex-wrap items-center gap-x-4"
        onFocus={() => setAsksTiming(true)}
      >
        <NumberField
          label={t.delay}
          most={LONGEST_DELAY_MS}
          value={reply.delayMs ?? 0}
          onChange={(delayMs) => onChange({ ...reply, delayMs })}
        />
        {isCustomTool(definition) && (
          <Checkbox checked={reply.async ?? false} onChange={(async) => onChange({ ...reply, async })}>
            <code className="font-mono">running</code> {t.first}
          </Checkbox>
        )}
      </div>
      {reply.async && (
        <Hint>
          {t.followsWait} <code className="font-mono">wait</code>
          {t.waitNeeded}
        </Hint>
      )}
    </div>
  );
}

function Body({ reply, definition, onChange }: BodyProps): ReactNode {
  switch (reply.kind) {
    case 'fixed':
      return <FixedReply output={reply.output} onChange={(output) => onChange({ ...reply, output })} />;
    case 'template':
      return (
        <>
          <Text label={t.template} value={reply.text} onChange={(text) => onChange({ ...reply, text })} />
          <Hint>{t.templateHint}</Hint>
          <Checkbox checked={reply.isError ?? false} onChange={(isError) => onChange({ ...reply, isError })}>
            <code className="font-mono">is_error</code>
          </Checkbox>
        </>
      );
    case 'fake':
      return (
        <>
          <Text
            label={t.resultSchema}
            value={reply.schema}
            onChange={(schema) => onChange({ ...reply, schema })}
          />
          <Hint>{t.schemaHint}</Hint>
          <NumberField
            label={t.seed}
            most={2 ** 31 - 1}
            value={reply.seed}
            onChange={(seed) => onChange({ ...reply, seed })}
          />
        </>
      );
    case 'function':
      return (
        <>
          <Loading fallback={<Hint>{t.loadingEditor}</Hint>}>
            <FunctionEditor
              code={reply.code}
              definition={definition}
              onChange={(code) => onChange({ ...reply, code })}
            />
          </Loading>
          <Hint>{t.functionHint}</Hint>
        </>
      );
    case 'oversized':
      return (
        <NumberField
          label={t.characters}
          most={MAX_RESULT_CHARACTERS}
          value={reply.characters}
          onChange={(characters) => onChange({ ...reply, characters })}
        />
      );
  }
}

const Hint = ({ children }: { children: ReactNode }): ReactNode => (
  <p className="text-xs text-muted">{children}</p>
);

interface ControlProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

function Text({ label, value, onChange }: ControlProps<string>): ReactNode {
  return (
    <textarea
      aria-label={label}
      className="field block field-sizing-content max-h-60 min-h-12 font-mono"
      spellCheck={false}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

function NumberField({ label, value, most, onChange }: ControlProps<number> & { most: number }): ReactNode {
  return (
    <label className="flex items-center gap-1.5 text-sm whitespace-nowrap text-muted">
      {label}
      <input
        type="number"
        className="field w-22 text-ink"
        min={0}
        max={most}
        placeholder="0"
        value={value || ''}
        onChange={({ target }) =>
          onChange(Math.min(Math.max(Math.trunc(target.valueAsNumber) || 0, 0), most))
        }
      />
    </label>
  );
}
