import { useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Checkbox, Field } from '@/components/ui/Field';
import { JsonView } from '@/components/ui/JsonView';
import { Note, Sentence } from '@/components/ui/Note';
import { definitionsOf, type Setup } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { asList, asObject, asString, withFields, type JsonObject } from '@/lib/protocol/json';
import { API_VERSION, modelFacts, MODELS, type Effort, type ThinkingType } from '@/lib/protocol/models';
import { keyOf, useFindings } from '@/lib/store/findings';
import { proposeRepair } from '@/lib/store/findings/repair';
import { chooseModel, editParams, setParams } from '@/lib/store/request';
import { useBranchId } from '@/lib/store/tools';
import { updateSetup, useSetup } from '@/lib/store/workbench';
import {
  acceptsEffort,
  acceptsForcing,
  acceptsThinking,
  editableParams,
  EFFORTS,
  paramsFault,
  THINKING_TYPES,
  withEffort,
  withThinking,
  withToolChoice,
} from '@/lib/authoring/request-params';
import { shownText } from '@/lib/authoring/text';
import { CheckedEditor } from './CheckedEditor';
import { DraftNote } from './DraftNote';
import {
  cacheChoices,
  choicesOf,
  CountInput,
  ListInput,
  ProseInput,
  ValueSelect,
  type Choice,
} from './inputs';
import { ModelPrice } from './ModelPrice';
import { paramsSchema } from './params-schema';

const MODEL_CHOICES = choicesOf(Object.keys(MODELS));
const VERSION_CHOICES = choicesOf([API_VERSION, '2023-06-01']);
const unset = (): Choice => [t.default, undefined];

/** A setting that will be refused is still offered, since a request may be wrong on purpose. */
const offer = (value: string, isAccepted: boolean): Choice => [
  isAccepted ? value : t.notAccepted({ value }),
  value,
];

const setFields = (params: JsonObject, fields: JsonObject): void => setParams(withFields(params, fields));

export default function RequestForm(): ReactNode {
  const setup = useSetup();
  const { params, draft } = setup;
  const branchId = useBranchId();
  const findings = useFindings((state) => state.inParams);
  const { text, fault } = useMemo(
    () => shownText(editableParams(params), draft, paramsFault),
    [params, draft],
  );
  return (
    <>
      <fieldset
        key={branchId}
        disabled={fault !== undefined}
        className="grid min-w-0 grid-cols-2 gap-x-2 gap-y-3 p-3"
      >
        <ModelFields params={params} />
        <SystemField params={params} />
        <ToolChoiceFields setup={setup} />
        <ThinkingFields params={params} />
        <Field label={t.caching}>
          <ValueSelect
            choices={cacheChoices()}
            value={params.cache_control}
            onChange={(cache_control) => setFields(params, { cache_control })}
          />
        </Field>
        <HeaderFields setup={setup} />
      </fieldset>
      <div className="border-t px-3 pt-2.5">
        <h2 className="text-xs font-medium text-muted">{t.asJson}</h2>
      </div>
      <CheckedEditor
        id={`${branchId} parameters`}
        label={t.requestParameters}
        className="max-h-96 min-h-24 shrink-0"
        schema={paramsSchema()}
        value={text}
        onChange={editParams}
        findings={findings}
        depth={0}
        faultNote={fault && <DraftNote what="parameters" fault={fault} onDiscard={() => setParams(params)} />}
      />
    </>
  );
}

function ModelFields({ params }: { params: JsonObject }): ReactNode {
  const model = asString(params.model);
  const facts = modelFacts(model);
  return (
    <div className="col-span-2 grid grid-cols-[1fr_6rem] gap-x-2">
      <Field label={t.model} hint={facts ? facts.isRetired && t.retired : t.unknownModel}>
        <ValueSelect
          choices={MODEL_CHOICES}
          value={params.model}
          onChange={(chosen) => chooseModel(asString(chosen))}
        />
      </Field>
      <Field label={<code>max_tokens</code>} hint={facts && t.upTo({ count: facts.maxOutput })}>
        <CountInput value={params.max_tokens} onChange={(max_tokens) => setFields(params, { max_tokens })} />
      </Field>
      <div className="col-span-2 space-y-2 pt-1">
        {model && <ModelPrice key={model} model={model} />}
        <UnsupportedTools />
      </div>
    </div>
  );
}

function UnsupportedTools(): ReactNode {
  const report = useFindings((state) => state.report);
  const findings = report?.findings.filter(({ rule }) => rule === 'unsupported-tool') ?? [];
  if (!report || findings.length === 0) return null;
  return (
    <Note tone="warn" title={t.unsuitedTools} className="space-y-1.5">
      {findings.map((finding) => (
        <p key={keyOf(finding)}>
          <Sentence>{finding.message}</Sentence>
        </p>
      ))}
      <Button small onClick={() => proposeRepair(report, findings)}>
        {t.suitTools}
      </Button>
    </Note>
  );
}

function SystemField({ params }: { params: JsonObject }): ReactNode {
  const { system = '' } = params;
  return (
    <div className="col-span-2 space-y-1">
      {typeof system === 'string' ? (
        <Field label={t.system}>
          <ProseInput
            className="min-h-16"
            placeholder={t.systemHint}
            value={system}
            onChange={(text) => setFields(params, { system: text })}
          />
        </Field>
      ) : (
        <>
          <p className="text-xs font-medium text-muted">{t.systemNotText}</p>
          <div className="rounded-md bg-canvas p-2">
            <JsonView value={system} budget={20} />
          </div>
        </>
      )}
    </div>
  );
}

function ToolChoiceFields({ setup }: { setup: Setup }): ReactNode {
  const { params } = setup;
  const {
    type = params.tool_choice === undefined ? 'auto' : params.tool_choice,
    name,
    disable_parallel_tool_use,
  } = asObject(params.tool_choice);
  const names = [
    ...new Set(definitionsOf(setup).flatMap((definition) => asString(asObject(definition).name) || [])),
  ];
  const mayForce = acceptsForcing(params);
  const set = (fields: JsonObject): void => setParams(withToolChoice(params, fields));
  return (
    <>
      <Field label={<code>tool_choice</code>}>
        <ValueSelect
          choices={[
            offer('auto', true),
            offer('any', mayForce),
            offer('tool', mayForce),
            offer('none', true),
          ]}
          value={type}
          onChange={(chosen) => set({ type: chosen, name: chosen === 'tool' ? names[0] : undefined })}
        />
      </Field>
      <div className="self-end pb-0.5">
        <Checkbox
          disabled={type === 'none'}
          checked={disable_parallel_tool_use !== true}
          onChange={(on) => set({ disable_parallel_tool_use: on ? undefined : true })}
        >
          {t.parallel}
        </Checkbox>
      </div>
      {type === 'tool' && (
        <div className="col-span-2">
          <Field label={t.toolToCall}>
            <ValueSelect
              className="font-mono"
              choices={choicesOf(names)}
              value={name}
              onChange={(chosen) => set({ name: chosen })}
            />
          </Field>
        </div>
      )}
    </>
  );
}

function ThinkingFields({ params }: { params: JsonObject }): ReactNode {
  const thinking = asObject(params.thinking);
  return (
    <>
      <Field label={t.thinking}>
        <ValueSelect
          choices={[unset(), ...THINKING_TYPES.map((type) => offer(type, acceptsThinking(params, type)))]}
          value={thinking.type ?? params.thinking}
          onChange={(type) => setParams(withThinking(params, type as ThinkingType | undefined))}
        />
      </Field>
      <Field label={t.effort}>
        <ValueSelect
          choices={[unset(), ...EFFORTS.map((effort) => offer(effort, acceptsEffort(params, effort)))]}
          value={asObject(params.output_config).effort}
          onChange={(effort) => setParams(withEffort(params, effort as Effort | undefined))}
        />
      </Field>
      {thinking.type === 'enabled' && (
        <div className="col-span-2">
          <Field label={<code>budget_tokens</code>} hint={t.budgetHint}>
            <CountInput
              value={thinking.budget_tokens}
              onChange={(budget_tokens) =>
                setFields(params, { thinking: withFields(thinking, { budget_tokens }) })
              }
            />
          </Field>
        </div>
      )}
    </>
  );
}

function HeaderFields({ setup: { betas, version } }: { setup: Setup }): ReactNode {
  return (
    <>
      <Field label={t.apiVersion}>
        <ValueSelect
          choices={VERSION_CHOICES}
          value={version}
          onChange={(chosen) => updateSetup((setup) => ({ ...setup, version: asString(chosen) }))}
        />
      </Field>
      <div className="col-span-2">
        <Field label={t.betas} hint={!betas && t.notRecorded}>
          <ListInput
            className="font-mono"
            value={betas?.length ? betas : undefined}
            onChange={(names) => updateSetup((setup) => ({ ...setup, betas: asList(names).map(asString) }))}
          />
        </Field>
      </div>
    </>
  );
}
