import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { WrappingName } from '@/components/ui/ToolName';
import { formatCount, formatDollars, plural } from '@/components/ui/format';
import { Note, Sentence } from '@/components/ui/Note';
import type { RepeatEnding, RepeatRun } from '@/lib/experiments/repeat';
import { choiceOf, earlyStopOf, factsOf, type RunFacts } from '@/lib/experiments/repeat-summary';
import { keepRuns, openRun, stopRepeat, type Experiment } from '@/lib/store/repeat';

const ENDINGS: Record<RepeatEnding['kind'], string> = {
  finished: 'Finished',
  stopped: 'Stopped',
  'dollar-limit': 'Stopped at the dollar limit',
  'key-refused': 'Stopped, since the key was refused',
};

export function RepeatResults({
  experiment,
  onNew,
}: {
  experiment: Experiment;
  onNew: () => void;
}): ReactNode {
  const { plan, source, variants, runs, spending, controller, ending } = experiment;
  const planned = variants.length * plan.runs;
  const about = source === 'simulator' ? '≈' : '';
  const tools = [...new Set(runs.flatMap((run) => factsOf(run).calls.map(({ tool }) => tool)))].sort();
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <p role="status" className="me-auto text-sm">
          <strong className="font-semibold">
            {controller ? 'Running' : ENDINGS[ending?.kind ?? 'stopped']}:
          </strong>{' '}
          {formatCount(runs.length)} of {plural(planned, 'run')}
          {source === 'api' && `, ${formatDollars(spending.dollars)} of ${formatDollars(plan.dollarLimit)}`}
          {spending.unconfirmed > 0 &&
            `, and up to ${formatDollars(spending.unconfirmed)} for requests whose cost never came`}
        </p>
        {!controller && runs.length > 0 && (
          <Button onClick={() => keepRuns(runs)}>Keep all as branches</Button>
        )}
        <Button autoFocus onClick={controller ? stopRepeat : onNew}>
          {controller ? 'Stop' : 'New repeat'}
        </Button>
      </div>
      {controller && (
        <progress
          aria-label="Runs ended"
          className="h-1.5 w-full shrink-0 accent-ink"
          max={planned}
          value={runs.length}
        />
      )}
      {ending?.detail && (
        <p className="text-sm wrap-anywhere text-muted">
          <Sentence>{ending.detail}</Sentence>
        </p>
      )}
      {source === 'simulator' && (
        <Note tone="warn">
          <p>
            These runs are the simulator's, and tell you nothing about Claude. Costs are estimates; nothing
            was spent.
          </p>
        </Note>
      )}
      <table className="w-full text-sm tabular-nums [&_:is(th,td)]:py-1 [&_:is(th,td)]:text-start [&_td]:pe-3">
        <thead className="text-xs text-muted">
          <tr className="*:pe-3 *:font-medium">
            <th>Tool</th>
            <th className="w-2/5">Runs that chose it</th>
            <th>Chose it first</th>
            <th>Inputs that fit</th>
          </tr>
        </thead>
        {variants.map((variant, index) => (
          <VariantRows
            key={index}
            name={variant.name}
            runs={runs.filter((run) => run.variant === variant)}
            tools={tools}
            about={about}
          />
        ))}
      </table>
    </>
  );
}

interface VariantRowsProps {
  readonly name: string;
  readonly runs: readonly RepeatRun[];
  /** The same for every variant, so that a tool that one never chose shows as that. */
  readonly tools: readonly string[];
  readonly about: string;
}

function VariantRows({ name, runs, tools, about }: VariantRowsProps): ReactNode {
  // A run that got no response chose nothing, and would only thin out the shares.
  const facts = runs.map(factsOf).filter(({ iterations }) => iterations > 0);
  const mean = (figure: (run: RunFacts) => number): number =>
    facts.reduce((sum, run) => sum + figure(run), 0) / facts.length;
  const [failure] = runs.flatMap(({ halt }) =>
    halt.kind === 'failed' && halt.failure.type !== 'stopped' ? halt.failure.message : [],
  );
  const withoutTool = facts.filter(({ calls }) => calls.length === 0).length;
  return (
    <tbody className="border-t">
      <tr>
        <th scope="rowgroup" colSpan={4} className="pt-2.5! font-semibold wrap-anywhere">
          {name}{' '}
          {facts.length > 0 && (
            <span className="ps-2 font-normal text-muted">
              {mean((run) => run.iterations).toFixed(1)} iterations and {about}
              {formatDollars(mean((run) => run.dollars))} a run
            </span>
          )}
        </th>
      </tr>
      {tools
        .map((tool) => choiceOf(tool, facts))
        .map(({ tool, runs: chosen, first, checked, fitting }) => (
          <tr key={tool}>
            <th scope="row" className="min-w-28 pe-3 font-mono font-normal wrap-anywhere">
              <WrappingName name={tool} />
            </th>
            <Share count={chosen} of={facts.length} />
            <td>{first}</td>
            <td className={clsx(fitting < checked && 'font-semibold text-danger')}>
              {checked > 0 ? `${fitting} of ${checked}` : '–'}
            </td>
          </tr>
        ))}
      {withoutTool > 0 && (
        <tr>
          <th scope="row" className="font-normal text-muted">
            No tool
          </th>
          <Share count={withoutTool} of={facts.length} />
          <td colSpan={2} />
        </tr>
      )}
      <tr>
        <th scope="row" className="align-top font-normal text-muted">
          Open a run
        </th>
        <td colSpan={3} className="pb-2.5!">
          <div className="flex flex-wrap gap-1">
            {runs
              .toSorted((a, b) => a.number - b.number)
              .map((run) => (
                <RunButton key={run.number} run={run} />
              ))}
          </div>
          <p className="pt-1 text-xs wrap-anywhere text-muted">{tally(runs.map(outcomeOf))}</p>
          {failure && <p className="line-clamp-3 text-xs wrap-anywhere text-danger">{failure}</p>}
        </td>
      </tr>
    </tbody>
  );
}

function Share({ count, of }: { count: number; of: number }): ReactNode {
  return (
    <td>
      <div className="flex items-center gap-2">
        <div aria-hidden className="h-2 flex-1 rounded-full bg-hover">
          <div
            className="h-full rounded-full bg-accent"
            style={{ width: `${(100 * count) / Math.max(of, 1)}%` }}
          />
        </div>
        <span className="min-w-14 whitespace-nowrap sm:me-6">
          {count} of {of}
        </span>
      </div>
    </td>
  );
}

function RunButton({ run }: { run: RepeatRun }): ReactNode {
  const calls = factsOf(run).calls.map(({ tool }) => tool);
  return (
    <Button
      small
      aria-label={`Open run ${run.number} of ${run.variant.name}`}
      title={[...calls, outcomeOf(run)].join(' → ')}
      className={clsx(run.halt.kind === 'failed' && 'border-danger/50 text-danger')}
      onClick={() => openRun(run)}
    >
      {run.number}
    </Button>
  );
}

function outcomeOf({ halt, conversation }: RepeatRun): string {
  switch (halt.kind) {
    case 'ended': {
      const reason = earlyStopOf(conversation);
      return reason ? `ended with ${reason}` : 'ended the turn';
    }
    case 'waiting':
      return `waited for your answer to ${halt.calls[0]?.name}`;
    case 'failed':
      return halt.failure.type === 'stopped' ? 'stopped' : `failed with ${halt.failure.type}`;
    case 'limit':
      return 'reached the limit on requests';
    default:
      return 'stopped';
  }
}

function tally(outcomes: readonly string[]): string {
  return [...new Set(outcomes)]
    .map((outcome) => `${outcomes.filter((other) => other === outcome).length} ${outcome}`)
    .join(' · ');
}
