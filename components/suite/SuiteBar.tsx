import { Download, FilePlus2, FlaskConical, Play, Settings2, Square, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { download } from '@/components/ui/download';
import { formatCount, formatDollars, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Menu, MenuHeading, MenuItem } from '@/components/ui/Menu';
import { Note, Sentence } from '@/components/ui/Note';
import { modelSourceLabel } from '@/lib/store/model';
import { notify, notifyError } from '@/lib/store/notices';
import { fileOf, openExampleSuite } from '@/lib/store/suite/editing';
import { hasUnwrittenChanges, settle, writeToFile } from '@/lib/store/suite/files';
import { keepRuns, startIfFree } from '@/lib/store/suite/runs';
import {
  deleteSuite,
  isRunningElsewhere,
  linkOf,
  openSuite,
  showReport,
  useSuites,
} from '@/lib/store/suite/sheets';
import type { Report, Sheet } from '@/lib/store/suite/sheets';
import type { SuiteEnding } from '@/lib/suites/run';
import { useRunSource } from './RunForm';

const ENDINGS: Record<SuiteEnding['kind'], string> = {
  finished: 'Finished',
  stopped: 'Stopped',
  'dollar-limit': 'Stopped at the dollar limit',
  'key-refused': 'Stopped, since the key was refused',
};

const WHEN = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

interface SuiteBarProps {
  readonly sheet: Sheet;
  readonly report: Report | undefined;
  readonly onAskToRun: () => void;
  readonly onNew: () => void;
}

/** Which suite and which results are shown, how far the runs have come, and what needs attention. */
export function SuiteBar({ sheet, report, onAskToRun, onNew }: SuiteBarProps): ReactNode {
  const { id, reading, records, reports, controller, conflict, saveFailure, definition } = sheet;
  const source = useRunSource();
  const suite = reading?.layout.suite;
  const run = async (): Promise<void> => {
    if (source === 'api' || !(await startIfFree(id))) onAskToRun();
  };
  const keepAll = async (): Promise<void> => {
    await keepRuns(sheet, records);
    notify(`Kept ${records.length === 1 ? 'the run as a branch' : `${records.length} runs as branches`}.`);
  };

  return (
    <div className="shrink-0 space-y-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5">
        <Menu
          variant="quiet"
          label={sheet.title}
          aria-label={`Suites: ${sheet.title}`}
          className="max-w-72 font-semibold"
          panelClassName="w-80"
        >
          <SuiteList sheet={sheet} onNew={onNew} />
        </Menu>
        {linkOf(sheet) && (
          <Button
            title={`Write ${linkOf(sheet)?.path}`}
            disabled={!hasUnwrittenChanges(sheet)}
            onClick={() => void writeToFile(id).catch(notifyError)}
          >
            Save
          </Button>
        )}
        <p className="me-auto text-sm text-muted">
          {suite &&
            [
              plural(suite.cases.length, 'case'),
              plural(suite.variants.length, 'variant'),
              plural(suite.runs, 'run'),
            ].join(' × ')}
        </p>
        <p role="status" className="text-sm tabular-nums">
          {report && <Progress sheet={sheet} report={report} />}
        </p>
        {report && !controller && (
          <Menu label="Results" align="end" panelClassName="w-72">
            {reports.map((each) => (
              <MenuItem
                key={each.id}
                checked={each.id === report.id}
                detail={WHEN.format(each.startedAt)}
                onSelect={() => void showReport(id, each.id).catch(notifyError)}
              >
                {modelSourceLabel(each.source)}
              </MenuItem>
            ))}
          </Menu>
        )}
        {definition.kind === 'repeat' && !controller && records.length > 0 && (
          <Button onClick={() => void keepAll().catch(notifyError)}>Keep all as branches</Button>
        )}
        <Button
          icon={Settings2}
          aria-label="Runs and limits"
          title="Runs and limits"
          disabled={controller !== undefined}
          onClick={onAskToRun}
        />
        <Button
          variant="primary"
          icon={controller ? Square : Play}
          className="w-28"
          once
          onClick={() => (controller ? controller.abort() : void run().catch(notifyError))}
        >
          {controller ? 'Stop suite' : 'Run suite'}
        </Button>
      </div>
      {report?.source === 'simulator' && (
        <Note tone="warn" className="py-1.5!">
          <p>
            These runs are the simulator's, and tell you nothing about Claude. To ask Claude, choose the
            Claude API as the model source.
          </p>
        </Note>
      )}
      {report?.ending?.detail && (
        <Note tone="warn" className="py-1.5!">
          <Sentence>{report.ending.detail}</Sentence>
        </Note>
      )}
      {saveFailure && (
        <Note tone="danger" title="This suite is not being saved">
          <p>{saveFailure} Download it from its menu before you leave.</p>
        </Note>
      )}
      {conflict !== undefined && (
        <Note tone="danger" title="The file has changed on disk, and so has the suite here">
          <div className="flex flex-wrap gap-1.5">
            <Button onClick={() => void settle(id, conflict, true)}>
              Load the file, and drop my changes
            </Button>
            <Button
              onClick={() =>
                void settle(id, conflict)
                  .then(() => writeToFile(id))
                  .catch(notifyError)
              }
            >
              Save mine over the file
            </Button>
          </div>
        </Note>
      )}
    </div>
  );
}

function Progress({ sheet, report }: { sheet: Sheet; report: Report }): ReactNode {
  const isRunning = sheet.controller !== undefined;
  const unended = isRunningElsewhere(sheet) ? 'Running in another tab' : 'Unfinished';
  const { ending, planned, source, spending, dollarLimit } = report;
  return (
    <>
      <strong className="font-semibold">
        {isRunning ? 'Running' : ending ? ENDINGS[ending.kind] : unended}:
      </strong>{' '}
      {formatCount(sheet.records.length)} of {plural(planned, 'run')}
      {source === 'api' &&
        `, ${isRunning || ending ? '' : 'at least '}${formatDollars(spending.dollars)} of ${formatDollars(dollarLimit)}`}
      {spending.unconfirmed > 0 &&
        `, and up to ${formatDollars(spending.unconfirmed)} for requests whose cost never came`}
    </>
  );
}

function SuiteList({ sheet, onNew }: Pick<SuiteBarProps, 'sheet' | 'onNew'>): ReactNode {
  const listed = useSuites((state) => state.listed);
  const [isSure, setSure] = useState(false);
  const save = (): void => {
    const file = fileOf(sheet);
    download(file.name, file);
  };
  return (
    <>
      <MenuItem icon={FilePlus2} onSelect={onNew}>
        New suite…
      </MenuItem>
      <MenuItem icon={FlaskConical} onSelect={() => void openExampleSuite().catch(notifyError)}>
        Open the example
      </MenuItem>
      {sheet.definition.kind === 'text' && (
        <MenuItem icon={Download} detail="For your repository, and loopstep test" onSelect={save}>
          Download this suite
        </MenuItem>
      )}
      <MenuItem
        icon={Trash2}
        keepOpen={!isSure}
        detail={isSure && `With its results, and for good.${linkOf(sheet) ? ' The file stays.' : ''}`}
        onSelect={() => (isSure ? void deleteSuite(sheet.id).catch(notifyError) : setSure(true))}
      >
        {isSure ? 'Yes, delete it' : 'Delete this suite…'}
      </MenuItem>
      <MenuHeading>Saved in this browser</MenuHeading>
      <LongList items={listed ?? []}>
        {({ id, title, updatedAt }) => (
          <MenuItem
            key={id}
            checked={id === sheet.id}
            detail={WHEN.format(updatedAt)}
            onSelect={() => void openSuite(id).catch(notifyError)}
          >
            {title}
          </MenuItem>
        )}
      </LongList>
    </>
  );
}
