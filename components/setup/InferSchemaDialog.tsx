import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { JsonView } from '@/components/ui/JsonView';
import { Note } from '@/components/ui/Note';
import t from '@/lib/messages/en/setup';
import { asObject, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { isCustomTool, labelOf } from '@/lib/protocol/tools';
import { addCustomTool, setDefinition, useShownTool } from '@/lib/store/tools';
import { closeDialog } from '@/lib/store/ui';
import { withPropertiesOf } from '@/lib/authoring/parameters';
import { objectFault } from '@/lib/authoring/text';
import { inferSchema, withFloatsKept } from '@/lib/authoring/infer-schema';
import { PasteField } from './PasteField';
import { useKeptText, usePasted } from './use-pasted';

function schemaOf(values: readonly Json[]): JsonObject {
  const examples = values.flat();
  if (examples.length > 0 && examples.every(isObject)) return inferSchema(examples);
  throw new Error(t.giveObject);
}

export default function InferSchemaDialog(): ReactNode {
  const [text, setText] = useKeptText('example');
  const { value: schema, error } = usePasted(withFloatsKept(text), schemaOf);
  const tool = useShownTool();
  const isExtensible = tool && isCustomTool(tool.definition) && !objectFault(tool.draft ?? '{}');

  const finish = (): void => {
    setText('');
    closeDialog();
  };
  const extend = (): void => {
    if (!tool || !schema) return;
    const definition = asObject(tool.definition);
    setDefinition(tool, {
      ...definition,
      input_schema: withPropertiesOf(asObject(definition.input_schema), schema),
    });
    finish();
  };
  const create = (): void => {
    finish();
    addCustomTool(schema);
  };

  return (
    <Dialog title={t.inferTitle}>
      <PasteField
        label={t.exampleInput}
        placeholder={'{ "city": "Oslo", "days": 3 }'}
        text={text}
        error={error}
        onChange={setText}
      />
      {schema && (
        <Note title="input_schema">
          <JsonView value={schema} budget={60} />
        </Note>
      )}
      <div className="flex flex-wrap justify-end gap-2">
        {isExtensible && (
          <Button disabled={!schema} onClick={extend}>
            <span className="max-w-56 truncate">{t.addTo({ name: labelOf(tool.definition) })}</span>
          </Button>
        )}
        <Button variant="primary" disabled={!schema} onClick={create}>
          {t.makeTool}
        </Button>
      </div>
    </Dialog>
  );
}
