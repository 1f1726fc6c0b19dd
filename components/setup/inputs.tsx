import clsx from 'clsx';
import { useState, type ComponentProps, type ReactNode } from 'react';
import t from '@/lib/messages/en/setup';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson, stringifyJson, textOrJson, type Json } from '@/lib/protocol/json';
import { jsonFromText, listFromText, listToText } from '@/lib/authoring/text';

// Controls for a JSON value that may be absent or of the wrong type. Each shows it as it is until it is edited.

export interface ValueProps {
  readonly value: Json | undefined;
  readonly onChange: (value: Json | undefined) => void;
}

type Props<Tag extends 'input' | 'textarea' | 'select'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

interface ParsedInputProps extends Props<'input'> {
  readonly text: string;
  /** Throws to refuse the text, which then stays in the field beside the reason. */
  readonly onText: (text: string) => void;
}

export function ParsedInput({ text, onText, className, ...input }: ParsedInputProps): ReactNode {
  const [typed, setTyped] = useState<{ text: string; refusal?: string; over?: string }>();
  const current = typed?.refusal && typed.over !== text ? undefined : typed;
  const type = (next: string): void => {
    try {
      onText(next);
      setTyped({ text: next });
    } catch (error) {
      setTyped({ text: next, refusal: messageOf(error), over: text });
    }
  };
  return (
    <span className="block min-w-0 grow">
      <input
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        aria-invalid={Boolean(current?.refusal)}
        className={clsx('field', className)}
        value={current?.text ?? text}
        onChange={(event) => type(event.target.value)}
        onBlur={() => current?.refusal || setTyped(undefined)}
        {...input}
      />
      {current?.refusal && (
        <span role="alert" className="block text-xs text-danger">
          {current.refusal}
        </span>
      )}
    </span>
  );
}

const textOf = (value: Json | undefined): string => (value === undefined ? '' : textOrJson(value));
const jsonOf = (value: Json | undefined): string => (value === undefined ? '' : stringifyJson(value));

export function TextInput({ value, onChange, ...input }: ValueProps & Props<'input'>): ReactNode {
  return <ParsedInput text={textOf(value)} onText={(text) => onChange(text || undefined)} {...input} />;
}

export function ProseInput({
  value,
  onChange,
  className,
  ...area
}: ValueProps & Props<'textarea'>): ReactNode {
  return (
    <textarea
      dir="auto"
      rows={1}
      className={clsx('field field-sizing-content max-h-64 resize-none', className)}
      value={textOf(value)}
      onChange={(event) => onChange(event.target.value || undefined)}
      {...area}
    />
  );
}

export function CountInput({ value, onChange }: ValueProps): ReactNode {
  const onText = (text: string): void => {
    if (!/^\d{0,15}$/.test(text.trim())) throw new Error(t.wholeNumber);
    onChange(text.trim() ? Number(text) : undefined);
  };
  return <ParsedInput inputMode="numeric" text={jsonOf(value)} onText={onText} />;
}

export function JsonInput({ value, onChange }: ValueProps): ReactNode {
  return (
    <ParsedInput
      className="font-mono"
      placeholder="JSON"
      text={jsonOf(value)}
      onText={(text) => onChange(jsonFromText(text))}
    />
  );
}

export function ListInput(props: ValueProps & Props<'input'> & { ofStrings?: boolean }): ReactNode {
  const { value, onChange, ofStrings, ...input } = props;
  return (
    <ParsedInput
      placeholder={t.betweenCommas}
      text={listToText(value, ofStrings)}
      onText={(text) => onChange(listFromText(text, ofStrings))}
      {...input}
    />
  );
}

export type Choice = readonly [label: string, value: Json | undefined];

export const choicesOf = (values: readonly Json[]): Choice[] =>
  values.map((value) => [textOrJson(value), value]);

export function ValueSelect(props: ValueProps & Props<'select'> & { choices: readonly Choice[] }): ReactNode {
  const { value, onChange, choices, className, ...select } = props;
  const isValue = ([, choice]: Choice): boolean => sameJson(choice, value);
  const offered = choices.some(isValue) ? choices : [...choices, [textOf(value) || t.notSet, value] as const];
  return (
    <select
      className={clsx('field', className)}
      value={jsonOf(offered.find(isValue)?.[1])}
      onChange={(event) => onChange(offered[event.target.selectedIndex]?.[1])}
      {...select}
    >
      {offered.map(([label, choice]) => (
        <option key={jsonOf(choice)} value={jsonOf(choice)}>
          {label}
        </option>
      ))}
    </select>
  );
}

export const cacheChoices = (): Choice[] => [
  [t.off, undefined],
  [t.fiveMinutes, { type: 'ephemeral' }],
  [t.oneHour, { type: 'ephemeral', ttl: '1h' }],
];
