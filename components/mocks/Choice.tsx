import clsx from 'clsx';
import type { ReactNode } from 'react';

interface ChoiceProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  /** The text for each value. One without a text is not offered. */
  readonly options: Readonly<Partial<Record<Value, string>>>;
  readonly onChange: (value: Value) => void;
  readonly className?: string;
}

/** A select that reads as part of a sentence, and so has no label on screen. */
export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
  className,
}: ChoiceProps<Value>): ReactNode {
  return (
    <select
      aria-label={label}
      className={clsx('field', className)}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {Object.entries<string | undefined>(options).map(
        ([option, text]) =>
          text && (
            <option key={option} value={option}>
              {text}
            </option>
          ),
      )}
    </select>
  );
}
