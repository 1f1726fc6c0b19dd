import type { ReactNode } from 'react';
import type { Json } from '@/lib/protocol/json';

interface FunctionEditorProps {
  readonly code: string;
  readonly definition: Json;
  readonly onChange: (code: string) => void;
}

export default function FunctionEditor({ code, onChange }: FunctionEditorProps): ReactNode {
  return (
    <textarea
      aria-label="Function"
      className="field field-sizing-content font-mono"
      value={code}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
