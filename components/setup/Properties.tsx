import { Plus, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Button, IconButton } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { LongList } from '@/components/ui/LongList';
import t from '@/lib/messages/en/setup';
import {
  asObject,
  isObject,
  stringifyJson,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import {
  hasType,
  isRequired,
  withNewProperty,
  withoutProperty,
  withProperty,
  withRenamedProperty,
  withRequired,
  withType,
} from '@/lib/authoring/parameters';
import { propertiesOf } from '@/lib/protocol/schema';
import { choicesOf, ListInput, ParsedInput, ProseInput, ValueSelect, type Choice } from './inputs';

const typeChoices = (): Choice[] => [
  ...choicesOf(['string', 'integer', 'number', 'boolean', 'object', 'array', 'null']),
  [t.noType, undefined],
];

/** Deeper than this, the pane has no width left for the fields. */
const MOST_LEVELS = 5;

interface SchemaProps {
  readonly schema: JsonObject;
  /** The names that lead here, which label the controls. */
  readonly path: readonly string[];
  readonly onChange: (schema: JsonObject) => void;
}

/** The properties of an object. Rows are keyed by position, so that a row keeps the focus while it is renamed. */
export function Properties({ children, ...props }: SchemaProps & { children?: ReactNode }): ReactNode {
  const { schema, path, onChange } = props;
  const rows = useRef<HTMLDivElement>(null);
  const add = (): void => {
    flushSync(() => onChange(withNewProperty(schema)));
    const name = rows.current?.lastElementChild?.querySelector('input');
    name?.focus();
    name?.select();
  };
  return (
    <div className="space-y-1.5">
      <div ref={rows} className="space-y-2 empty:hidden">
        <LongList items={Object.entries(propertiesOf(schema))} limit={100}>
          {([name, property = null], index) => (
            <Property key={index} name={name} property={property} {...props} />
          )}
        </LongList>
      </div>
      <div className="flex flex-wrap gap-1">
        <Button small icon={Plus} onClick={add}>
          {path.length > 0 ? t.addField : t.addParameter}
        </Button>
        {children}
      </div>
      {path.length === 0 && <OtherKeywords schema={schema} shown={['type', 'properties', 'required']} />}
    </div>
  );
}

function Property({
  name,
  property,
  schema,
  path,
  onChange,
}: SchemaProps & { name: string; property: Json }): ReactNode {
  const own = {
    schema: asObject(property),
    path: [...path, name],
    onChange: (changed: JsonObject) => onChange(withProperty(schema, name, changed)),
  };
  const label = own.path.join('.');
  return (
    <div
      role="group"
      aria-label={label}
      className={path.length > 0 ? 'space-y-1' : 'space-y-1 rounded-lg bg-canvas p-1.5'}
    >
      <div className="flex flex-wrap items-start gap-1">
        <div className="flex min-w-20 flex-1">
          <ParsedInput
            aria-label={t.parameterName}
            className="font-mono"
            text={name}
            onText={(next) => onChange(withRenamedProperty(schema, name, next))}
          />
        </div>
        <TypeSelect {...own} />
        <div className="flex items-center pt-0.5 ps-0.5">
          <Checkbox
            checked={isRequired(schema, name)}
            onChange={(on) => onChange(withRequired(schema, name, on))}
          >
            <span className="text-xs">required</span>
          </Checkbox>
          <IconButton
            label={t.remove({ name: label })}
            once
            icon={X}
            onClick={() => onChange(withoutProperty(schema, name))}
          />
        </div>
      </div>
      {isObject(property) ? (
        <Details {...own} />
      ) : (
        <p className="text-xs text-muted">{t.itsSchema({ schema: stringifyJson(property) })}</p>
      )}
    </div>
  );
}

function TypeSelect({ schema, path, onChange }: SchemaProps): ReactNode {
  return (
    <ValueSelect
      aria-label={t.typeOf({ name: path.join('.') })}
      className="w-20 px-1"
      choices={typeChoices()}
      value={schema.type}
      onChange={(type) => onChange(withType(schema, type))}
    />
  );
}

function Details(props: SchemaProps): ReactNode {
  const { schema, path, onChange } = props;
  const label = path.join('.');
  const set = (fields: JsonObject): void => onChange(withFields(schema, fields));
  const nests = path.length < MOST_LEVELS;
  const hasFields = nests && hasType(schema, 'object');
  const hasItems = nests && hasType(schema, 'array') && isObject(schema.items ?? {});
  const isNumeric = hasType(schema, 'integer') || hasType(schema, 'number');
  const items: SchemaProps = {
    schema: asObject(schema.items),
    path: [...path, 'items'],
    onChange: (changed) => set({ items: changed }),
  };
  const shown = [
    'type',
    'description',
    'enum',
    ...(hasFields ? ['properties', 'required'] : []),
    ...(hasItems ? ['items'] : []),
  ];
  return (
    <>
      <ProseInput
        aria-label={t.descriptionOf({ name: label })}
        placeholder={t.description}
        className="block"
        value={schema.description}
        onChange={(description) => set({ description })}
      />
      {(hasType(schema, 'string') || isNumeric || 'enum' in schema) && (
        <ListInput
          aria-label={t.allowedOf({ name: label })}
          placeholder={t.allowedHint}
          ofStrings={!isNumeric && !hasType(schema, 'boolean')}
          value={schema.enum}
          onChange={(values) => set({ enum: values })}
        />
      )}
      <OtherKeywords schema={schema} shown={shown} />
      {(hasFields || hasItems) && (
        <div className="ms-1 space-y-1 border-s ps-2 pt-1">
          {hasFields && <Properties {...props} />}
          {hasItems && (
            <>
              <div className="flex items-center gap-2 text-xs text-muted">
                {t.eachItem} <TypeSelect {...items} />
              </div>
              <Details {...items} />
            </>
          )}
        </div>
      )}
    </>
  );
}

function OtherKeywords({ schema, shown }: { schema: JsonObject; shown: readonly string[] }): ReactNode {
  const others = Object.keys(schema).filter((keyword) => !shown.includes(keyword));
  return (
    others.length > 0 && (
      <p className="px-0.5 text-xs wrap-anywhere text-muted">
        {t.alsoInDefinition} <code>{others.join(', ')}</code>
      </p>
    )
  );
}
