import clsx from 'clsx';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Checkbox, Field } from '@/components/ui/Field';
import { LongList } from '@/components/ui/LongList';
import { Note, Sentence } from '@/components/ui/Note';
import { Unreadable } from '@/lib/formats/limits';
import { explain } from '@/lib/store/notices';
import type { Status } from '@/lib/suites/judge';

const MARKS: Record<Status, { readonly sign: string; readonly colours: string }> = {
  passed: { sign: '', colours: 'bg-ok text-panel' },
  failed: { sign: '×', colours: 'bg-danger text-panel' },
  error: { sign: '!', colours: 'border border-warn text-warn' },
};

/** One run. Without a `status`, one that is still to come. */
export function RunMark({ status, ...span }: { status?: Status } & ComponentProps<'span'>): ReactNode {
  return (
    <span
      aria-hidden
      className={clsx(
        'grid size-3.5 shrink-0 place-content-center rounded-[3px] text-[11px] leading-none font-bold',
        status ? MARKS[status].colours : 'border',
      )}
      {...span}
    >
      {status && MARKS[status].sign}
    </span>
  );
}

export const percent = (share: number): number => Math.round(100 * share);

export function Refusal({ children }: { children: string | undefined }): ReactNode {
  if (!children) return null;
  return (
    <Note tone="danger">
      <p role="alert">
        <Sentence>{children}</Sentence>
      </p>
    </Note>
  );
}

interface SubmitProps {
  readonly disabled?: boolean;
  readonly onSubmit: () => Promise<void>;
  readonly children: ReactNode;
}

/** A dialog's last button. It acts once however often it is clicked, and says why it could not. */
export function Submit({ disabled, onSubmit, children }: SubmitProps): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const submit = async (): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    // The line would be one of a text that the user has not seen.
    await onSubmit().catch((error) =>
      setFailure(error instanceof Unreadable ? error.reason : explain(error)),
    );
    setBusy(false);
  };
  return (
    <>
      <Refusal>{failure}</Refusal>
      <Button
        variant="primary"
        className="self-end aria-busy:animate-pulse"
        aria-busy={isBusy}
        disabled={disabled}
        onClick={() => void submit()}
      >
        {children}
      </Button>
    </>
  );
}

interface NumberFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  readonly label: string;
  readonly value: number;
  /** Gets NaN while the field is empty. */
  readonly onChange: (value: number) => void;
}

export function NumberField({ label, value, onChange, ...input }: NumberFieldProps): ReactNode {
  return (
    <Field label={label}>
      <input
        type="number"
        min={1}
        className="field"
        value={Number.isNaN(value) ? '' : value}
        onChange={({ target }) => onChange(target.valueAsNumber)}
        {...input}
      />
    </Field>
  );
}

interface ChoicesProps<Option> {
  readonly legend: string;
  readonly options: readonly Option[];
  readonly nameOf: (option: Option) => ReactNode;
  readonly chosen: readonly Option[];
  readonly onChange: (chosen: Option[]) => void;
}

export function Choices<Option>({
  legend,
  options,
  nameOf,
  chosen,
  onChange,
}: ChoicesProps<Option>): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="pb-1 text-xs font-medium text-muted">{legend}</legend>
      <div className="max-h-29 overflow-y-auto rounded-md border px-2 py-1 wrap-anywhere">
        <LongList items={options}>
          {(option, index) => (
            <Checkbox
              key={index}
              checked={chosen.includes(option)}
              onChange={(checked) =>
                onChange(checked ? [...chosen, option] : chosen.filter((other) => other !== option))
              }
            >
              {nameOf(option)}
            </Checkbox>
          )}
        </LongList>
      </div>
    </fieldset>
  );
}
