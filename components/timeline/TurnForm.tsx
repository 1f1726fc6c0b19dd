import clsx from 'clsx';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { onEnter } from '@/components/ui/keys';
import { Menu, MenuItem } from '@/components/ui/Menu';
import type { WrittenTurn } from '@/lib/conversation/conversation';
import { definitionsOf } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/turns';
import {
  asList,
  asObject,
  asString,
  isObject,
  stringifyJson,
  tryParseJson,
  type Json,
} from '@/lib/protocol/json';
import { STOP_REASON_NAMES, type StopReason } from '@/lib/protocol/stop-reasons';
import { kindOf, labelOf, toolsetNameOf } from '@/lib/protocol/tools';
import { step } from '@/lib/store/controls';
import { BLANK_TURN, editTurn } from '@/lib/store/written-turn';
import { select, useBranch } from '@/lib/store/workbench';
import { keepTypingAfter } from './awaited-field';
import { CARD, LANES } from './BlockCard';

type DraftCall = WrittenTurn['calls'][number];

const BLANK_VALUES: Readonly<Record<string, Json>> = {
  string: '',
  number: 0,
  integer: 0,
  boolean: false,
  array: [],
  object: {},
};

function blankCall(definition: Json): DraftCall {
  const toolset = toolsetNameOf(definition);
  const { required, properties } = asObject(asObject(definition).input_schema);
  const fields = asList(required).map((name) => {
    const { type, enum: options } = asObject(asObject(properties)[asString(name)]);
    return [asString(name), asList(options)[0] ?? BLANK_VALUES[asString(type)] ?? null];
  });
  return {
    name: toolset ? 'screenshot' : labelOf(definition),
    toolset,
    input: stringifyJson(Object.fromEntries(fields), 2),
  };
}

/** The user plays the model. */
export default function TurnForm(): ReactNode {
  const { reply: turn = BLANK_TURN, setup } = useBranch();
  const send = (): void => {
    select(undefined);
    void keepTypingAfter(step());
  };
  return (
    <section
      aria-label={t.writeTurn}
      className={clsx(CARD, LANES.claude, 'space-y-2 pb-2.5 ring-3 ring-warn/20')}
    >
      <p className="font-semibold">{t.yourTurnToWrite}</p>
      <TurnEditor turn={turn} definitions={definitionsOf(setup)} onChange={editTurn} onSend={send} />
    </section>
  );
}

interface TurnEditorProps {
  readonly turn: WrittenTurn;
  readonly definitions: readonly Json[];
  readonly onChange: (change: Partial<WrittenTurn>) => void;
  readonly onSend: () => void;
}

export function TurnEditor({ turn, definitions, onChange, onSend }: TurnEditorProps): ReactNode {
  const { text, calls, stopReason } = turn;
  const clientTools = definitions.filter((definition) => kindOf(definition) !== 'server');
  const editCall = (index: number, call: DraftCall): void => onChange({ calls: calls.with(index, call) });
  return (
    <div className="space-y-2" onKeyDown={onEnter(onSend, { modified: true })}>
      <textarea
        data-awaits-user
        aria-label={t.assistantText}
        placeholder={t.textIfAny}
        dir="auto"
        className="field block min-h-12 field-sizing-content"
        value={text}
        onChange={({ target }) => onChange({ text: target.value })}
      />
      {calls.map((call, index) => (
        <div key={index} className="space-y-1">
          <div className="flex items-center gap-2">
            <span className="font-mono text-xs font-semibold text-accent">tool_use</span>
            <input
              aria-label={t.nameOfCall({ number: index + 1 })}
              className="field font-mono"
              value={call.name}
              onChange={({ target }) => editCall(index, { ...call, name: target.value })}
            />
            <IconButton
              label={t.removeCall({ number: index + 1 })}
              icon={X}
              onClick={() => onChange({ calls: calls.toSpliced(index, 1) })}
            />
          </div>
          <textarea
            aria-label={t.inputOfCall({ number: index + 1 })}
            aria-invalid={!isObject(tryParseJson(call.input))}
            spellCheck={false}
            className="field block bg-canvas font-mono field-sizing-content"
            value={call.input}
            onChange={({ target }) => editCall(index, { ...call, input: target.value })}
          />
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" shortcut="Mod+Enter" onClick={onSend}>
          {t.useTurn}
        </Button>
        <Menu label={t.addCall} icon={Plus} disabled={clientTools.length === 0}>
          {clientTools.map((definition, index) => (
            <MenuItem key={index} onSelect={() => onChange({ calls: [...calls, blankCall(definition)] })}>
              {labelOf(definition)}
            </MenuItem>
          ))}
        </Menu>
        <select
          aria-label="stop_reason"
          className="field ms-auto w-auto font-mono"
          value={stopReason ?? ''}
          onChange={({ target }) =>
            onChange({ stopReason: (target.value || undefined) as StopReason | undefined })
          }
        >
          <option value="">stop_reason: {calls.length > 0 ? 'tool_use' : 'end_turn'}</option>
          {STOP_REASON_NAMES.map((reason) => (
            <option key={reason}>{reason}</option>
          ))}
        </select>
      </div>
    </div>
  );
}
