import { Plus, X } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import type { InputCondition } from '@/lib/conversation/result-source';
import t from '@/lib/messages/en/mocks';
import { asObject, sameJson, stringifyJson, tryParseJson, type Json } from '@/lib/protocol/json';
import { propertiesOf } from '@/lib/protocol/schema';
import { INPUT_TESTS, testLabel } from '@/lib/tools/conditions';
import { Choice } from './Choice';

const TESTS = Object.keys(INPUT_TESTS) as InputCondition['test'][];

export const parametersOf = (definition: Json | undefined): string[] =>
  Object.keys(propertiesOf(asObject(definition).input_schema));

interface ConditionsProps {
  readonly conditions?: readonly InputCondition[];
  /** The tool whose parameters are suggested. */
  readonly definition?: Json;
  readonly onChange: (conditions: readonly InputCondition[]) => void;
}

export function Conditions({ conditions = [], definition, onChange }: ConditionsProps): ReactNode {
  const listId = useId();
  const parameters = parametersOf(definition);
  const add = (): void => {
    const path = parameters.find((name) => !conditions.some((other) => other.path === name)) ?? '';
    onChange([...conditions, { path, test: 'is', value: '' }]);
  };
  return (
    <div className="space-y-1">
      {conditions.map((condition, index) => {
        const change = (fields: Partial<InputCondition>): void =>
          onChange(conditions.with(index, { ...condition, ...fields }));
        return (
          <div key={index} className="grid grid-cols-[1fr_5.25rem_1fr_auto] items-center gap-1">
            <input
              aria-label={t.parameter}
              className="field font-mono"
              list={listId}
              placeholder={t.wholeInput}
              spellCheck={false}
              value={condition.path}
              onChange={(event) => change({ path: event.target.value })}
            />
            <Choice
              label={t.test}
              className="px-1"
              value={condition.test}
              options={Object.fromEntries(TESTS.map((test) => [test, testLabel(test)]))}
              onChange={(test) => change({ test })}
            />
            {INPUT_TESTS[condition.test].takesValue ? (
              <ValueInput value={condition.value ?? ''} onChange={(value) => change({ value })} />
            ) : (
              <span />
            )}
            <IconButton
              label={t.removeCondition}
              once
              icon={X}
              onClick={() => onChange(conditions.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <datalist id={listId}>
        {parameters.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      <div className="flex items-center justify-between text-sm text-muted">
        {conditions.length === 0 && <span>{t.anyInput}</span>}
        <Button small variant="quiet" icon={Plus} onClick={add}>
          {t.condition}
        </Button>
      </div>
    </div>
  );
}

/** Text is JSON only where it is written the one way that JSON would write it: `1.50` and `1e3` may be ids. */
function valueOf(text: string): Json {
  const parsed = tryParseJson(text);
  return parsed !== undefined && (typeof parsed === 'object' || stringifyJson(parsed) === text)
    ? parsed
    : text;
}

function ValueInput({ value, onChange }: { value: Json; onChange: (value: Json) => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const isPlain = typeof value === 'string' && !value.includes('\n') && valueOf(value) === value;
  const text = sameJson(valueOf(typed), value) ? typed : isPlain ? value : stringifyJson(value);
  return (
    <input
      aria-label={t.value}
      className="field font-mono"
      placeholder={t.value}
      spellCheck={false}
      value={text}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(valueOf(target.value));
      }}
    />
  );
}
