import { useMemo, useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Checkbox, Field } from '@/components/ui/Field';
import { formatDollars, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Empty, Note, Sentence } from '@/components/ui/Note';
import { nearestBranches } from '@/lib/conversation/branch-tree';
import { historyOf } from '@/lib/conversation/history';
import { plainMessage } from '@/lib/conversation/plain-text';
import { unboundedPartIn } from '@/lib/experiments/budget';
import { MOST, refusalOf, suggestedLength, variantsOf, type RepeatPlan } from '@/lib/experiments/repeat';
import { sameMessage } from '@/lib/protocol/loose';
import { MODELS } from '@/lib/protocol/models';
import { MODEL_SOURCE_LABELS, useModel } from '@/lib/store/model';
import { startRepeat } from '@/lib/store/repeat';
import { useWorkbench } from '@/lib/store/workbench';

const DEFAULTS = { models: [], runs: 10, requestsPerRun: 5, concurrency: 4, dollarLimit: 1 };

export function RepeatForm({ earlier }: { earlier: RepeatPlan | undefined }): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const source = useModel((state) => (state.choice === 'api' ? 'api' : 'simulator'));
  const [plan, setPlan] = useState<RepeatPlan>(() => ({
    ...DEFAULTS,
    ...earlier,
    allowsUnbounded: false,
    length: suggestedLength(conversation, useWorkbench.getState().selection?.message),
    branches: [conversation.current],
  }));
  const { length, branches, models } = plan;
  const variants = useMemo(
    () => variantsOf(conversation, { length, branches, models }),
    [conversation, length, branches, models],
  );
  const { messages } = historyOf(conversation);
  if (messages.length === 0)
    return <Empty>Write a message first. Repeat then sends it many times over.</Empty>;

  const change = (fields: Partial<RepeatPlan>): void => setPlan({ ...plan, ...fields });
  const last = messages[length - 1];
  const refusal =
    last === undefined
      ? `Start after a message from 0 to ${messages.length - 1}.`
      : refusalOf(variants, plan, source === 'api');
  const isUnbounded = source === 'api' && variants.some(({ start }) => unboundedPartIn(start));
  const elsewhere = variants.filter(
    ({ start }) => !sameMessage(historyOf(start).messages.at(-1) ?? {}, last ?? {}),
  );
  const runs = variants.length * plan.runs;
  return (
    <>
      <div className="grid grid-cols-[7.5rem_minmax(0,1fr)] items-end gap-3">
        <NumberField
          label="Start after message"
          min={0}
          max={messages.length - 1}
          value={length - 1}
          onChange={(index) => change({ length: index + 1 })}
        />
        <p className="truncate pb-1 text-sm text-muted">{plainMessage(last).slice(0, 200)}</p>
      </div>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <NumberField
          data-autofocus
          label="Runs"
          max={MOST.runs}
          value={plan.runs}
          onChange={(runs) => change({ runs })}
        />
        <NumberField
          label="Requests a run"
          max={MOST.requestsPerRun}
          value={plan.requestsPerRun}
          onChange={(requestsPerRun) => change({ requestsPerRun })}
        />
        <NumberField
          label="At once"
          max={MOST.concurrency}
          value={plan.concurrency}
          onChange={(concurrency) => change({ concurrency })}
        />
        <NumberField
          label="Dollar limit"
          min={0}
          step="any"
          disabled={source !== 'api'}
          value={plan.dollarLimit}
          onChange={(dollarLimit) => change({ dollarLimit })}
        />
      </div>
      <div className="grid gap-3 sm:grid-cols-2">
        <Choices
          legend="Branches, each with its set-up"
          options={nearestBranches(conversation)}
          nameOf={(id) => conversation.branches[id]?.name}
          chosen={branches}
          onChange={(branches) => change({ branches })}
        />
        <Choices
          legend="Models, if not each branch's own"
          options={Object.keys(MODELS)}
          nameOf={String}
          chosen={models}
          onChange={(models) => change({ models })}
        />
      </div>
      {isUnbounded && (
        <Checkbox
          checked={plan.allowsUnbounded === true}
          onChange={(allowsUnbounded) => change({ allowsUnbounded })}
        >
          Send requests whose cost has no bound, one at a time
        </Checkbox>
      )}
      <div role="status">
        {refusal ? (
          <Note tone="danger">
            <p>
              <Sentence>{refusal}</Sentence>
            </p>
          </Note>
        ) : (
          <Note
            tone={source === 'api' && !isUnbounded ? 'plain' : 'warn'}
            title={`At most ${plural(runs * plan.requestsPerRun, 'request')} to ${MODEL_SOURCE_LABELS[source]}`}
          >
            <p>
              {source === 'api'
                ? isUnbounded
                  ? `Nothing bounds what the server reads, so the last request may take the total past ${formatDollars(plan.dollarLimit)}.`
                  : `A request is sent only while the most that it can cost fits within ${formatDollars(plan.dollarLimit)}.`
                : 'Simulator runs tell you nothing about Claude. They only try out your set-up, and cost nothing.'}{' '}
              A run ends at a call that only you can answer.
            </p>
            <LongList items={elsewhere} limit={3}>
              {({ name, start }, index) => (
                <p key={index} className="truncate">
                  {name} starts after its own message {length - 1}:{' '}
                  {plainMessage(historyOf(start).messages.at(-1)).slice(0, 200)}
                </p>
              )}
            </LongList>
          </Note>
        )}
      </div>
      <Button
        variant="primary"
        className="self-end"
        disabled={refusal !== undefined}
        onClick={() => void startRepeat({ ...plan }, variants, source)}
      >
        {refusal ? 'Start' : `Start ${plural(runs, 'run')}`}
      </Button>
    </>
  );
}

interface NumberFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  readonly label: string;
  readonly value: number;
  /** Gets NaN while the field is empty. */
  readonly onChange: (value: number) => void;
}

function NumberField({ label, value, onChange, ...input }: NumberFieldProps): ReactNode {
  return (
    <Field label={label}>
      <input
        type="number"
        min={1}
        className="field"
        value={Number.isNaN(value) ? '' : value}
        onChange={({ target }) => onChange(target.valueAsNumber)}
        {...input}
      />
    </Field>
  );
}

interface ChoicesProps<Option> {
  readonly legend: string;
  readonly options: readonly Option[];
  readonly nameOf: (option: Option) => ReactNode;
  readonly chosen: readonly Option[];
  readonly onChange: (chosen: Option[]) => void;
}

function Choices<Option>({ legend, options, nameOf, chosen, onChange }: ChoicesProps<Option>): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="pb-1 text-xs font-medium text-muted">{legend}</legend>
      <div className="max-h-29 overflow-y-auto rounded-md border px-2 py-1 wrap-anywhere">
        <LongList items={options}>
          {(option, index) => (
            <Checkbox
              key={index}
              checked={chosen.includes(option)}
              onChange={(checked) =>
                onChange(checked ? [...chosen, option] : chosen.filter((other) => other !== option))
              }
            >
              {nameOf(option)}
            </Checkbox>
          )}
        </LongList>
      </div>
    </fieldset>
  );
}
