import { useMemo, type ReactNode } from 'react';
import { CodeEditor } from '@/components/editor/CodeEditor';
import type { Marker } from '@/components/editor/props';
import { textOf, typeText, type Sheet } from '@/lib/store/suite/sheets';
import { SUITE_SCHEMA } from '@/lib/suites/schema';

export const languageOf = (sheet: Sheet): 'json' | 'yaml' => (/^\s*\{/.test(textOf(sheet)) ? 'json' : 'yaml');

export function SuiteText({ sheet }: { sheet: Sheet }): ReactNode {
  const { id, problem } = sheet;
  const text = textOf(sheet);
  const markers = useMemo((): Marker[] => {
    if (!problem?.line) return [];
    const lines = text.split('\n', problem.line);
    const { length } = lines.at(-1)?.trimStart() ?? '';
    return [{ offset: lines.join('\n').length - length, length, severity: 'error', message: problem.reason }];
  }, [text, problem]);
  return (
    <CodeEditor
      id={`suite-${id}`}
      label="The suite's text"
      language={languageOf(sheet)}
      schema={SUITE_SCHEMA}
      markers={markers}
      className="min-h-0 grow"
      value={text}
      onChange={(typed) => typeText(id, typed)}
    />
  );
}
