import { Braces } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import InlineFindings from '@/components/problems/InlineFindings';
import { Button } from '@/components/ui/Button';
import { Checkbox, Field } from '@/components/ui/Field';
import { Sentence } from '@/components/ui/Note';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { asObject, withFields, type JsonObject } from '@/lib/protocol/json';
import { builtInOf, familyOf, isCustomTool, type BuiltInType } from '@/lib/protocol/tools';
import { useToolFindings } from '@/lib/store/findings';
import { changeVersion, setDefinition, updateTool, useToolEditor } from '@/lib/store/tools';
import { openDialog } from '@/lib/store/ui';
import { describeFamily, versionsOf } from '@/lib/authoring/catalogue';
import { membersOf, optionsOf } from '@/lib/authoring/options';
import { withClosedObjects } from '@/lib/authoring/parameters';
import { objectFault } from '@/lib/authoring/text';
import { DraftNote } from './DraftNote';
import { choicesOf, ProseInput, TextInput, ValueSelect } from './inputs';
import { McpServerFields } from './McpServerFields';
import { OptionFields, ToolsetMembers } from './OptionFields';
import { Properties } from './Properties';

interface FormProps {
  readonly tool: ToolEntry;
  readonly set: (fields: JsonObject) => void;
}

export default function ToolForm({ tool }: { tool: ToolEntry }): ReactNode {
  const fault = tool.draft === undefined ? undefined : objectFault(tool.draft);
  const findings = useToolFindings(tool.key);
  const Form = isCustomTool(tool.definition) ? CustomForm : BuiltInForm;
  return (
    <div className="space-y-3 p-3">
      {fault && (
        <DraftNote
          what="definition"
          fault={fault}
          onDiscard={() => updateTool(tool.key, { draft: undefined })}
        />
      )}
      <fieldset disabled={fault !== undefined} className="min-w-0 space-y-3">
        <Form
          tool={tool}
          set={(fields) => setDefinition(tool, withFields(asObject(tool.definition), fields))}
        />
      </fieldset>
      <InlineFindings findings={findings} />
    </div>
  );
}

function CustomForm({ tool, set }: FormProps): ReactNode {
  const definition = asObject(tool.definition);
  const { name, description, input_schema, strict } = definition;
  const { strict: _, ...moreOptions } = optionsOf(definition);
  const nameField = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (useToolEditor.getState().naming !== tool.key) return;
    useToolEditor.setState({ naming: undefined });
    nameField.current?.focus();
    nameField.current?.select();
  }, [tool.key]);

  // Emptying these two fields keeps their keys, and so their place at the top of the definition.
  return (
    <>
      <Field label={t.name}>
        <TextInput
          ref={nameField}
          className="font-mono"
          value={name}
          onChange={(text = '') => set({ name: text })}
        />
      </Field>
      <Field label={t.description}>
        <ProseInput
          className="min-h-12"
          placeholder={t.descriptionHint}
          value={description}
          onChange={(text = '') => set({ description: text })}
        />
      </Field>
      <Properties
        schema={asObject(input_schema ?? { type: 'object' })}
        path={[]}
        onChange={(schema) => set({ input_schema: schema })}
      >
        <Button small variant="quiet" icon={Braces} onClick={() => openDialog('infer-schema')}>
          {t.fromExample}
        </Button>
      </Properties>
      <div>
        <Checkbox
          checked={strict === true}
          onChange={(on) =>
            set(on ? { strict: true, input_schema: withClosedObjects(input_schema) } : { strict: undefined })
          }
        >
          <code>strict</code>
        </Checkbox>
        <p className="text-xs text-muted">
          <Sentence>{t.strictHint}</Sentence>
        </p>
      </div>
      <details>
        <summary className="text-xs leading-6 font-medium text-muted">{t.moreOptions}</summary>
        <div className="space-y-3 pt-2">
          <OptionFields options={moreOptions} values={definition} set={set} />
        </div>
      </details>
    </>
  );
}

function BuiltInForm({ tool, set }: FormProps): ReactNode {
  const definition = asObject(tool.definition);
  const family = familyOf(definition);
  const beta = builtInOf(definition)?.beta;
  const { configs, ...withoutConfigs } = optionsOf(definition);
  const members = membersOf(definition);
  return (
    <>
      <p className="text-sm">{family ? describeFamily(family) : t.unknownType}</p>
      {family && (
        <Field label={t.version} hint={beta && <Sentence>{t.needsBeta({ beta })}</Sentence>}>
          <ValueSelect
            className="font-mono"
            choices={choicesOf(versionsOf(family))}
            value={definition.type}
            onChange={(type) => changeVersion(tool, type as BuiltInType)}
          />
        </Field>
      )}
      {family === 'mcp_toolset' && <McpServerFields tool={tool} />}
      {members && (
        <ToolsetMembers
          members={members}
          value={definition.configs}
          onChange={(value) => set({ configs: value })}
        />
      )}
      <OptionFields
        options={members ? withoutConfigs : optionsOf(definition)}
        values={definition}
        set={set}
      />
    </>
  );
}
