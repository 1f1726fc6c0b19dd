import clsx from 'clsx';
import { FileCode2, Plus } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { FileButton } from '@/components/ui/FileButton';
import { Empty } from '@/components/ui/Note';
import { notifyError } from '@/lib/store/notices';
import { openExampleSuite, openSuiteFile } from '@/lib/store/suite/editing';
import { followFiles } from '@/lib/store/suite/files';
import { openRun, runAt } from '@/lib/store/suite/runs';
import {
  currentSheet,
  isRunningElsewhere,
  resumeSuites,
  useSheet,
  useSuites,
} from '@/lib/store/suite/sheets';
import type { Selected, Sheet } from '@/lib/store/suite/sheets';
import { useLocalServer } from '@/lib/store/local-server';
import { useWorkbench } from '@/lib/store/workbench';
import { CellPane } from './CellPane';
import { CaseDialog, PasteDialog, VariantDialog } from './dialogs';
import { Grid } from './Grid';
import { Refusal } from './parts';
import { RunDialog } from './RunDialog';
import { SuiteBar } from './SuiteBar';
import { languageOf, SuiteText } from './SuiteText';
import { Summary } from './Summary';

const PANE = 'flex min-w-0 flex-col rounded-lg border bg-panel';
const FOLLOW_MS = 1000;

export default function SuiteView(): ReactNode {
  const sheet = useSheet();
  const [isResumed, setResumed] = useState(false);
  /** The suite from whose menu a new one was asked for. */
  const [left, setLeft] = useState<string>();
  const server = useLocalServer((state) => state.status);
  useEffect(() => {
    const following = new AbortController();
    void followFiles(following.signal);
    return () => following.abort();
  }, [server]);
  useEffect(() => {
    const resume = (): void =>
      void resumeSuites()
        .catch(notifyError)
        .finally(() => setResumed(true));
    resume();
    addEventListener('focus', resume);
    return () => removeEventListener('focus', resume);
  }, []);
  useEffect(() => {
    if (!sheet || !isRunningElsewhere(sheet)) return;
    // Each reading changes the sheet, and so asks for the next.
    const timer = setTimeout(() => void resumeSuites().catch(notifyError), FOLLOW_MS);
    return () => clearTimeout(timer);
  }, [sheet]);
  if (sheet && sheet.id !== left)
    return <OpenSuite key={sheet.id} sheet={sheet} onNew={() => setLeft(sheet.id)} />;
  return (
    isResumed && <NoSuite onBack={sheet && (() => setLeft(undefined))} onOpened={() => setLeft(undefined)} />
  );
}

function NoSuite({ onBack, onOpened }: { onBack?: () => void; onOpened: () => void }): ReactNode {
  const title = useWorkbench((state) => state.conversation.title);
  const [dialog, setDialog] = useState<'case' | 'paste'>();
  const close = (): void => setDialog(undefined);
  const open = (opening: Promise<void>): void => void opening.then(onOpened, notifyError);
  return (
    <div className="m-auto max-w-lg space-y-4 p-6">
      <h2 className="text-lg font-semibold">Did that change help?</h2>
      <p className="text-muted">
        A suite runs many prompts against several set-ups, and says which one makes the model use your tools
        better. Press <strong className="font-medium text-ink">Save as case</strong> on any turn in the Loop
        view, or begin here with the tools of "{title}".
      </p>
      <div className="flex flex-wrap gap-1.5">
        <Button variant="primary" onClick={() => open(openExampleSuite())}>
          Open the example
        </Button>
        <Button onClick={() => setDialog('paste')}>Paste prompts</Button>
        <Button onClick={() => setDialog('case')}>Write a case</Button>
        <FileButton onFiles={([file]) => file && open(openSuiteFile({ name: file.name, blob: file }))}>
          Open a file
        </FileButton>
        {onBack && (
          <Button variant="quiet" onClick={onBack}>
            Cancel
          </Button>
        )}
      </div>
      {dialog === 'paste' && <PasteDialog onClose={close} />}
      {dialog === 'case' && <CaseDialog onClose={close} />}
    </div>
  );
}

function openSelected(selected: Selected): void {
  const sheet = currentSheet();
  const run = sheet && runAt(sheet, selected);
  if (run) openRun(sheet, run).catch(notifyError);
}

function OpenSuite({ sheet, onNew }: { sheet: Sheet; onNew: () => void }): ReactNode {
  const { reading, problem, table, definition } = sheet;
  const selected = useSuites((state) => state.selected);
  const wantsText = useSuites((state) => state.showsText);
  const [dialog, setDialog] = useState<'run' | 'case' | 'edit' | 'paste' | 'variant'>();
  const [query, setQuery] = useState('');
  const [onlyFaults, setOnlyFaults] = useState(false);
  const close = (): void => setDialog(undefined);
  const suite = reading?.layout.suite;
  const report = sheet.reports.find(({ id }) => id === sheet.shown);
  const isSimulated = report?.source === 'simulator';
  const isText = definition.kind === 'text';
  const isUnreadable = !reading && problem !== undefined;
  useEffect(() => {
    if (isUnreadable) useSuites.setState({ showsText: true });
  }, [isUnreadable]);
  const showsText = isText && wantsText;
  const hasSelection = selected && suite?.cases[selected.case] && suite.variants[selected.variant];

  const rows = useMemo(() => {
    const sought = query.trim().toLowerCase();
    const hasFault = (row: number): boolean =>
      table.some((column) => column[row]?.runs.some(({ status }) => status !== 'passed'));
    return (suite?.cases ?? []).flatMap(({ name }, row) =>
      (!sought || name.toLowerCase().includes(sought)) && (!onlyFaults || hasFault(row)) ? row : [],
    );
  }, [suite, table, query, onlyFaults]);

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2 p-2.5">
      <h2 className="sr-only">{sheet.title}</h2>
      <SuiteBar sheet={sheet} report={report} onAskToRun={() => setDialog('run')} onNew={onNew} />
      <Refusal>
        {problem && (problem.line ? `Line ${problem.line}: ${problem.reason}` : problem.reason)}
      </Refusal>
      <div
        className={clsx(
          'grid flex-1 gap-2.5 lg:min-h-0 lg:grid-rows-[minmax(0,1fr)]',
          showsText ? 'lg:grid-cols-2' : 'lg:grid-cols-[minmax(0,2fr)_minmax(24rem,1fr)]',
        )}
      >
        <div className={`${PANE} overflow-hidden max-lg:h-[60dvh]`}>
          {suite && (
            <Grid suite={suite} table={table} rows={rows} isSimulated={isSimulated} onOpen={openSelected} />
          )}
          {!suite && !problem && <output className="m-auto text-muted">Reading the suite…</output>}
          {rows.length === 0 && suite && (
            <div className="flex-[3]">
              <Empty>
                {suite.cases.length > 0 ? 'No case matches.' : 'Add a case, or paste some prompts.'}
              </Empty>
            </div>
          )}
          {isText && (
            <div className="mt-auto flex flex-wrap items-center gap-1.5 border-t p-2">
              <Button icon={Plus} aria-label="Add a case" onClick={() => setDialog('case')}>
                Case
              </Button>
              <Button icon={Plus} onClick={() => setDialog('paste')}>
                Paste prompts
              </Button>
              <Button icon={Plus} aria-label="Add a variant" onClick={() => setDialog('variant')}>
                Variant
              </Button>
              <Button
                icon={FileCode2}
                aria-pressed={showsText}
                className="me-auto aria-pressed:bg-selected"
                onClick={() => useSuites.setState({ showsText: !showsText })}
              >
                Edit as {languageOf(sheet).toUpperCase()}
              </Button>
              <Checkbox checked={onlyFaults} onChange={setOnlyFaults}>
                Failures only
              </Checkbox>
              <input
                type="search"
                aria-label="Find a case"
                placeholder="Find a case"
                className="field w-36!"
                value={query}
                onChange={({ target }) => setQuery(target.value)}
              />
            </div>
          )}
        </div>
        {showsText ? (
          <div className={`${PANE} overflow-hidden max-lg:h-[60dvh]`}>
            <SuiteText sheet={sheet} />
          </div>
        ) : (
          <section
            tabIndex={0}
            aria-label="Details"
            className={`${PANE} gap-3 overflow-y-auto p-3.5 *:shrink-0`}
          >
            {suite &&
              (hasSelection ? (
                <CellPane
                  sheet={sheet}
                  suite={suite}
                  selected={selected}
                  isSimulated={isSimulated}
                  onEdit={() => setDialog('edit')}
                />
              ) : (
                <Summary suite={suite} table={table} isSimulated={isSimulated} />
              ))}
          </section>
        )}
      </div>
      {dialog === 'run' && <RunDialog sheet={sheet} onClose={close} />}
      {dialog === 'case' && <CaseDialog sheet={sheet} onClose={close} />}
      {dialog === 'edit' && <CaseDialog sheet={sheet} index={selected?.case} onClose={close} />}
      {dialog === 'paste' && <PasteDialog sheet={sheet} onClose={close} />}
      {dialog === 'variant' && <VariantDialog sheet={sheet} onClose={close} />}
    </div>
  );
}
