import type { ComponentProps, ReactNode } from 'react';

interface FieldProps {
  readonly label: ReactNode;
  readonly hint?: ReactNode;
  /** One control, with the class `field`. */
  readonly children: ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  return (
    <div className="min-w-0 space-y-1">
      <label className="flex flex-col gap-1">
        <span className="text-xs font-medium text-muted">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  readonly onChange: (checked: boolean) => void;
}

export function Checkbox({ children, onChange, ...input }: CheckboxProps): ReactNode {
  return (
    <label className="flex min-h-6 w-fit items-center gap-1.5 text-sm has-disabled:text-muted">
      <input
        type="checkbox"
        className="size-3.5 shrink-0 accent-ink"
        onChange={(event) => onChange(event.target.checked)}
        {...input}
      />
      {children}
    </label>
  );
}
