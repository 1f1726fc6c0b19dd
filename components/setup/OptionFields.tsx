import type { ReactNode } from 'react';
import { Checkbox, Field } from '@/components/ui/Field';
import { Sentence } from '@/components/ui/Note';
import t from '@/lib/messages/en/setup';
import { asList, asObject, asString, isObject, withFields, type JsonObject } from '@/lib/protocol/json';
import type { Options } from '@/lib/authoring/options';
import {
  cacheChoices,
  choicesOf,
  CountInput,
  JsonInput,
  ListInput,
  TextInput,
  ValueSelect,
  type ValueProps,
} from './inputs';

interface OptionFieldsProps {
  readonly options: Options;
  readonly values: JsonObject;
  readonly set: (fields: JsonObject) => void;
}

type OptionProps = ValueProps & { readonly schema: JsonObject };

const unlessEmpty = (object: JsonObject): JsonObject | undefined =>
  Object.keys(object).length > 0 ? object : undefined;

/** A control for each option, chosen by its schema. */
export function OptionFields({ options, values, set }: OptionFieldsProps): ReactNode {
  return Object.entries(options).map(([name, schema]) => (
    <OptionField
      key={name}
      name={name}
      schema={schema}
      value={values[name]}
      onChange={(value) => set({ [name]: value })}
    />
  ));
}

const isCacheControl = (schema: JsonObject): boolean => 'ttl' in asObject(schema.properties);

function OptionField({ name, ...props }: OptionProps & { name: string }): ReactNode {
  const { schema, value, onChange } = props;
  const label = <code>{name}</code>;
  const help = typeof schema.markdownDescription === 'string' && (
    <Sentence>{schema.markdownDescription}</Sentence>
  );
  const hint = help && <p className="text-xs text-muted">{help}</p>;

  if (schema.type === 'boolean') {
    const byDefault = schema.default === true;
    return (
      <div>
        <Checkbox
          checked={(value ?? byDefault) === true}
          onChange={(on) => onChange(on === byDefault ? undefined : on)}
        >
          {label}
        </Checkbox>
        {hint}
      </div>
    );
  }
  const Group = asObject(schema.items).enum
    ? SomeOf
    : isObject(schema.properties) && !isCacheControl(schema) && Nested;
  if (!Group) {
    return (
      <Field label={label} hint={help}>
        <OptionInput {...props} />
      </Field>
    );
  }
  return (
    <fieldset className="min-w-0 space-y-1">
      <legend className="text-xs font-medium text-muted">{label}</legend>
      <Group {...props} />
      {hint}
    </fieldset>
  );
}

function OptionInput({ schema, ...props }: OptionProps): ReactNode {
  const listed = schema.enum ?? schema.examples;
  if (isCacheControl(schema)) return <ValueSelect choices={cacheChoices()} {...props} />;
  if (listed)
    return <ValueSelect choices={[[t.notSet, undefined], ...choicesOf(asList(listed))]} {...props} />;
  if (schema.type === 'integer') return <CountInput {...props} />;
  if (schema.type === 'string') return <TextInput {...props} />;
  return asObject(schema.items).type === 'string' ? <ListInput {...props} /> : <JsonInput {...props} />;
}

function SomeOf({ schema, value, onChange }: OptionProps): ReactNode {
  const chosen = asList(value);
  const toggle = (item: string, on: boolean): void => {
    const next = on ? [...chosen, item] : chosen.filter((other) => other !== item);
    onChange(next.length > 0 ? next : undefined);
  };
  return (
    <div>
      {asList(asObject(schema.items).enum)
        .map(asString)
        .map((item) => (
          <Checkbox key={item} checked={chosen.includes(item)} onChange={(on) => toggle(item, on)}>
            <code>{item}</code>
          </Checkbox>
        ))}
    </div>
  );
}

/** An object whose `type`, where it has one, is constant. It is left out while it holds nothing else. */
function Nested({ schema, value, onChange }: OptionProps): ReactNode {
  const { type: typeSchema, ...options } = schema.properties as Options;
  const { type = typeSchema?.const, ...values } = asObject(value);
  const set = (fields: JsonObject): void => {
    const next = unlessEmpty(withFields(values, fields));
    onChange(next && withFields({}, { type, ...next }));
  };
  return (
    <div className="grid grid-cols-2 gap-2 border-s ps-2.5">
      <OptionFields options={options} values={values} set={set} />
    </div>
  );
}

export function ToolsetMembers(
  props: ValueProps & { members: Readonly<Record<string, boolean>> },
): ReactNode {
  const configs = asObject(props.value);
  const setEnabled = (name: string, enabled: boolean | undefined): void => {
    const config = unlessEmpty(withFields(asObject(configs[name]), { enabled }));
    props.onChange(unlessEmpty(withFields(configs, { [name]: config })));
  };
  return (
    <fieldset className="grid min-w-0 grid-cols-[repeat(auto-fill,9rem)]">
      <legend className="text-xs font-medium text-muted">{t.members}</legend>
      {Object.entries(props.members).map(([name, byDefault]) => (
        <Checkbox
          key={name}
          checked={(asObject(configs[name]).enabled ?? byDefault) === true}
          onChange={(on) => setEnabled(name, on === byDefault ? undefined : on)}
        >
          <code>{name}</code>
        </Checkbox>
      ))}
    </fieldset>
  );
}
