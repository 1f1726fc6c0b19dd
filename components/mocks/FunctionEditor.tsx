import { useEffect, useId, type ReactNode } from 'react';
import { CodeEditor } from '@/components/editor/CodeEditor';
import { asObject, type Json } from '@/lib/protocol/json';
import { declareInput } from './function-types';

interface FunctionEditorProps {
  readonly code: string;
  readonly definition: Json;
  readonly onChange: (code: string) => void;
}

export default function FunctionEditor({ code, definition, onChange }: FunctionEditorProps): ReactNode {
  const id = useId();
  const schema = asObject(definition).input_schema;
  useEffect(() => declareInput(schema), [schema]);
  return (
    <div className="rounded-md border p-px">
      <CodeEditor
        id={`mock ${id}`}
        label="Function"
        language="javascript"
        className="max-h-96"
        value={code}
        onChange={onChange}
      />
    </div>
  );
}
