import type { ReactNode } from 'react';
import { Field } from '@/components/ui/Field';
import { Sentence } from '@/components/ui/Note';

interface PasteFieldProps {
  readonly label: string;
  readonly placeholder: string;
  readonly text: string;
  readonly error?: string;
  readonly onChange: (text: string) => void;
}

export function PasteField({ label, placeholder, text, error, onChange }: PasteFieldProps): ReactNode {
  return (
    <>
      <Field label={label}>
        <textarea
          data-autofocus
          dir="ltr"
          rows={9}
          spellCheck={false}
          aria-invalid={error !== undefined}
          className="field font-mono"
          placeholder={placeholder}
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
      {error && (
        <p role="alert" className="text-sm wrap-anywhere text-danger">
          <Sentence>{error}</Sentence>
        </p>
      )}
    </>
  );
}
