import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { Checkbox, Field } from '@/components/ui/Field';
import { plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { isObject, stringifyJson, tryParseJson } from '@/lib/protocol/json';
import type { Case, Expectations, ExpectedCall } from '@/lib/suites/file';
import { Choices, Submit } from './parts';

interface CaseFormProps {
  readonly original: Case;
  readonly tools: readonly string[];
  readonly action: string;
  readonly onSubmit: (edited: Case) => Promise<void>;
  readonly isWaiting?: boolean;
  /** Shown above the button. */
  readonly children?: ReactNode;
}

/** An expected call, with its input as it is being typed. */
type CallDraft = ExpectedCall & { readonly typed: string };

function callOf({ typed, ...call }: CallDraft): ExpectedCall {
  const input = typed.trim() ? tryParseJson(typed) : undefined;
  if (typed.trim() && !isObject(input))
    throw new Error(
      `The input of \`${call.tool}\` must be a JSON object, such as {"id": 7}, or be left empty.`,
    );
  return { ...call, input: isObject(input) ? input : undefined };
}

/** Edits what most cases have. Whatever else the case holds stays as it is. */
export function CaseForm({
  original,
  tools,
  action,
  isWaiting,
  onSubmit,
  children,
}: CaseFormProps): ReactNode {
  const [name, setName] = useState(original.name ?? '');
  const [prompt, setPrompt] = useState(original.prompt ?? '');
  const [expect, setExpect] = useState<Expectations>(original.expect ?? {});
  const [calls, setCalls] = useState<CallDraft[]>(() =>
    (expect.calls ?? []).map((call) => ({ ...call, typed: call.input ? stringifyJson(call.input) : '' })),
  );
  const change = (fields: Expectations): void => setExpect({ ...expect, ...fields });
  const { contains = '', ...otherAnswer } = expect.answer ?? {};
  const hasPrompt = original.prompt !== undefined || !original.messages;
  const mocked = Object.keys(original.mocks ?? {});

  const submit = async (): Promise<void> => {
    const edited = { ...expect, calls: calls.length > 0 || expect.only ? calls.map(callOf) : undefined };
    const isEmpty = Object.values(edited).every((value) => value === undefined);
    const { name: _name, ...rest } = original;
    await onSubmit({
      name: name.trim() || undefined,
      ...rest,
      prompt: hasPrompt ? prompt : undefined,
      expect: isEmpty ? undefined : edited,
    });
  };

  return (
    <>
      <Field label="Name">
        <input
          className="field"
          placeholder="By default, the prompt"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      {original.messages && (
        <p className="text-sm text-muted">
          It starts after {plural(original.messages.length, 'message')} of history.
        </p>
      )}
      {hasPrompt && (
        <Field label="Prompt">
          <textarea
            data-autofocus
            className="field max-h-40 field-sizing-content"
            value={prompt}
            onChange={({ target }) => setPrompt(target.value)}
          />
        </Field>
      )}
      <fieldset className="min-w-0 space-y-1.5">
        <legend className="text-xs font-medium text-muted">
          Expected calls. An input need only be part of the call's.
        </legend>
        <LongList items={calls}>
          {(call, index) => (
            <div
              key={index}
              className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] items-center gap-1.5 font-mono"
            >
              <select
                aria-label={`Tool of call ${index + 1}`}
                className="field"
                value={call.tool}
                onChange={({ target }) => setCalls(calls.with(index, { ...call, tool: target.value }))}
              >
                {[...new Set([...tools, call.tool])].map((tool) => (
                  <option key={tool}>{tool}</option>
                ))}
              </select>
              <input
                aria-label={`Input of call ${index + 1}`}
                className="field"
                spellCheck={false}
                placeholder={call.input_schema ? 'Whatever fits its input_schema' : 'Any input'}
                value={call.typed}
                onChange={({ target }) => setCalls(calls.with(index, { ...call, typed: target.value }))}
              />
              <IconButton
                label={`Remove call ${index + 1}`}
                icon={X}
                onClick={() => setCalls(calls.toSpliced(index, 1))}
              />
            </div>
          )}
        </LongList>
        <div className="flex flex-wrap items-center gap-x-4">
          <Button
            small
            icon={Plus}
            disabled={tools.length === 0}
            onClick={() => setCalls([...calls, { tool: tools[0] ?? '', typed: '' }])}
          >
            Expect a call
          </Button>
          <Checkbox checked={expect.only === true} onChange={(only) => change({ only: only || undefined })}>
            {calls.length > 0 ? 'No other call' : 'No call at all'}
          </Checkbox>
          {calls.length > 1 && (
            <Checkbox
              checked={expect.in_order === true}
              onChange={(isOn) => change({ in_order: isOn || undefined })}
            >
              In this order
            </Checkbox>
          )}
        </div>
      </fieldset>
      <div className="grid gap-3 sm:grid-cols-2">
        <Choices
          legend="Never called"
          options={tools}
          nameOf={String}
          chosen={expect.never ?? []}
          onChange={(never) => change({ never: never.length > 0 ? never : undefined })}
        />
        {typeof contains === 'string' && (
          <Field label="The answer contains">
            <input
              className="field"
              value={contains}
              onChange={({ target: { value } }) =>
                change({
                  answer:
                    value || otherAnswer.matches
                      ? { ...otherAnswer, contains: value || undefined }
                      : undefined,
                })
              }
            />
          </Field>
        )}
      </div>
      {mocked.length > 0 && (
        <p className="text-sm wrap-anywhere text-muted">
          It has mocks of its own for <span className="font-mono">{mocked.join(', ')}</span>.
        </p>
      )}
      {children}
      <Submit disabled={isWaiting || (hasPrompt && !prompt.trim())} onSubmit={submit}>
        {action}
      </Submit>
    </>
  );
}
