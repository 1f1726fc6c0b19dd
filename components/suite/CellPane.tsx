import clsx from 'clsx';
import { Check, Pencil, Trash2, X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { formatDollars, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { LongText } from '@/components/ui/LongText';
import { Note, Sentence } from '@/components/ui/Note';
import { TextDiff } from '@/components/ui/TextDiff';
import { branchOf } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { plainMessage } from '@/lib/conversation/plain-text';
import { EMPTY_TREE } from '@/lib/conversation/tree';
import { compare, type SetupChange } from '@/lib/experiments/compare';
import { isObject, sameJson, textOrJson, type JsonObject } from '@/lib/protocol/json';
import { notifyError } from '@/lib/store/notices';
import { expectWhatItDid, removeCase, removeVariant } from '@/lib/store/suite/editing';
import { faultOf, openRun, runAt } from '@/lib/store/suite/runs';
import { selectCell, type Selected, type Sheet } from '@/lib/store/suite/sheets';
import { toYaml } from '@/lib/suites/edit';
import type { RunRecord } from '@/lib/suites/table';
import type { Suite } from '@/lib/suites/suite';
import { RunMark } from './parts';

interface CellPaneProps {
  readonly sheet: Sheet;
  readonly suite: Suite;
  readonly selected: Selected;
  readonly isSimulated: boolean;
  readonly onEdit: () => void;
}

/** One case under one variant: what it expects, and what each run did. */
export function CellPane({ sheet, suite, selected, isSimulated, onEdit }: CellPaneProps): ReactNode {
  const { case: row, variant } = selected;
  const { prompt, changes } = useMemo(() => {
    const [baseline, own] = [0, variant].map((each) => suite.trialOf({ case: row, variant: each }).start);
    if (!baseline || !own) return { prompt: '', changes: [] };
    const branches = [baseline, own].map((start) => ({ name: '', head: null, setup: branchOf(start).setup }));
    return {
      prompt: plainMessage(historyOf(own).messages.at(-1)),
      changes: compare({ tree: EMPTY_TREE, branches }, [0, 1]).setupChanges.flatMap(byField),
    };
  }, [suite, row, variant]);
  const { runs = [], changed } = sheet.table[variant]?.[row] ?? {};
  const run = runAt(sheet, selected);
  const written = sheet.reading?.opened?.file.cases[row];
  const variantName = suite.variants[variant]?.name ?? '';

  return (
    <>
      <div className="flex items-start gap-1">
        <h3 className="me-auto min-w-0 font-semibold wrap-anywhere">
          {suite.cases[row]?.name} <span className="ps-1 text-xs font-normal text-muted">{variantName}</span>
        </h3>
        {written && (
          <>
            <IconButton label="Edit the case" icon={Pencil} onClick={onEdit} />
            <IconButton
              label="Remove the case"
              icon={Trash2}
              onClick={() => void removeCase(sheet.id, row).catch(notifyError)}
            />
          </>
        )}
        <IconButton label="Back to the summary" icon={X} onClick={() => selectCell(undefined)} />
      </div>
      <p className="rounded-lg border px-3 py-2 text-sm wrap-anywhere whitespace-pre-wrap">
        <LongText text={prompt} limit={400} />
      </p>
      {changed === 'sent' && (
        <Note tone="warn">
          <p>The case or its set-up has changed since these runs, so they are left out of the figures.</p>
        </Note>
      )}
      {runs.length > 1 && (
        <div role="group" aria-label="Runs" className="flex flex-wrap gap-1">
          <LongList items={runs} limit={100}>
            {({ number, status }) => (
              <Button
                key={number}
                small
                aria-label={`Run ${number}: ${status}`}
                aria-pressed={number === run?.number}
                className="aria-pressed:border-accent aria-pressed:bg-selected"
                onClick={() => selectCell({ ...selected, number })}
              >
                <RunMark status={status} /> {number}
              </Button>
            )}
          </LongList>
        </div>
      )}
      {run ? (
        <>
          <RunFacts run={run} isSimulated={isSimulated} />
          <div className="flex flex-wrap gap-1.5">
            <Button variant="primary" onClick={() => void openRun(sheet, run).catch(notifyError)}>
              {faultOf(run) ? 'Open in the loop at this call' : 'Open in the loop'}
            </Button>
            {written && !run.isCutShort && changed !== 'sent' && (
              <Button onClick={() => void expectWhatItDid(sheet, row, run).catch(notifyError)}>
                Expect what it did
              </Button>
            )}
          </div>
        </>
      ) : (
        <pre className="text-xs wrap-anywhere whitespace-pre-wrap text-muted">
          {written?.expect
            ? toYaml({ expect: written.expect as JsonObject })
            : 'It expects only that each input fits its schema.'}
        </pre>
      )}
      {variant > 0 && (
        <section className="space-y-2 pt-2">
          <div className="flex items-center justify-between">
            <h3 className="text-sm font-semibold">What this variant changes</h3>
            {written && (
              <IconButton
                label="Remove the variant"
                icon={Trash2}
                onClick={() => void removeVariant(sheet.id, variantName).catch(notifyError)}
              />
            )}
          </div>
          {changes.length === 0 && <p className="text-sm text-muted">Nothing in this case's set-up.</p>}
          <LongList items={changes} limit={12}>
            {({ name, values: [left, right] }) => (
              <div key={name} className="space-y-1">
                <p className="font-mono text-xs wrap-anywhere">{name}</p>
                <TextDiff
                  left={left === undefined ? left : textOrJson(left)}
                  right={right === undefined ? right : textOrJson(right)}
                />
              </div>
            )}
          </LongList>
        </section>
      )}
    </>
  );
}

function byField({ name, values: [left, right] }: SetupChange): SetupChange[] {
  if (!isObject(left) || !isObject(right)) return [{ name, values: [left, right] }];
  return Object.keys({ ...left, ...right })
    .filter((field) => !sameJson(left[field], right[field]))
    .map((field) => ({ name: `${name}.${field}`, values: [left[field], right[field]] }));
}

function RunFacts({ run, isSimulated }: { run: RunRecord; isSimulated: boolean }): ReactNode {
  const { checks, failures, measures, calls, ending, number } = run;
  const about = isSimulated ? '≈' : '';
  const facts = [
    plural(measures.requests ?? 0, 'request'),
    measures.tokens !== undefined && about + plural(measures.tokens, 'token'),
    measures.usd !== undefined && about + formatDollars(measures.usd),
  ];
  return (
    <>
      {checks.length > 0 && (
        <table className="w-full table-fixed text-xs wrap-anywhere [&_:is(th,td)]:p-1.5 [&_:is(th,td)]:text-start [&_td]:align-top">
          <thead className="text-muted">
            <tr className="*:font-medium">
              <th className="w-7">
                <span className="sr-only">Outcome</span>
              </th>
              <th>Expected</th>
              <th>Found</th>
            </tr>
          </thead>
          <tbody className="font-mono">
            {checks.map(({ expected, found, failure }, index) => (
              <tr key={index} className={clsx('border-t', failure && 'bg-danger/8')}>
                <td>
                  {failure ? (
                    <X role="img" aria-label="Not met" size={14} className="text-danger" />
                  ) : (
                    <Check role="img" aria-label="Met" size={14} className="text-ok" />
                  )}
                </td>
                <td>{expected}</td>
                <td>{found ?? '–'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {failures.map((failure, index) => (
        <p key={index} className="text-sm wrap-anywhere text-danger">
          <Sentence>{failure}</Sentence>
        </p>
      ))}
      <p className="text-sm wrap-anywhere text-muted">
        Run {number} {calls.length > 0 && `called ${calls.map(({ tool }) => tool).join(' → ')}, and `}
        {ending}. {facts.filter(Boolean).join(' · ')}
      </p>
    </>
  );
}
