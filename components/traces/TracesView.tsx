import clsx from 'clsx';
import { FolderOpen, Save, X } from 'lucide-react';
import { useDeferredValue, useEffect, useMemo, type ReactNode } from 'react';
import { Progress } from '@/components/open/ImportBar';
import { Button } from '@/components/ui/Button';
import { formatCount, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Empty, Sentence } from '@/components/ui/Note';
import { relistNamedFiles } from '@/lib/store/import';
import { listSaved, repriceFolder } from '@/lib/store/import/listing';
import { readAndOpen } from '@/lib/store/import/reader';
import { saveRows } from '@/lib/store/import/rows';
import { useLocalServer } from '@/lib/store/local-server';
import { notifyError } from '@/lib/store/notices';
import { useGivenPrices } from '@/lib/store/prices';
import { library } from '@/lib/store/saving';
import { filterTraces, showTraces, useTraces, type Listing } from '@/lib/store/traces';
import { openDialog } from '@/lib/store/ui';
import { filterRows, overviewOf, sortRows, type Filter } from '@/lib/traces/table';
import { Breakdowns, Figures } from './Totals';
import { TraceTable } from './TraceTable';

const NOTHING: Listing = { rows: [], unread: [], done: 0, total: 0 };
const RELISTING_DELAY_MS = 300;

/** Many conversations at once: the saved ones, or those of a folder. */
export default function TracesView(): ReactNode {
  const { shown, saved, folder: lastFolder, filter, order } = useTraces();
  const folder = shown === 'folder' ? lastFolder : undefined;
  const listing = folder ?? saved;
  useCurrentListing(folder !== undefined);
  const { rows: all, unread, done, total, stop } = listing ?? NOTHING;
  const applied = useDeferredValue(filter);
  const rows = useMemo(() => sortRows(filterRows(all, applied), order), [all, applied, order]);
  const overview = useMemo(() => overviewOf(rows), [rows]);

  return (
    <div className="flex flex-col gap-2 p-2 lg:min-h-0 lg:flex-1">
      <div className="flex flex-wrap items-center gap-2">
        <Sources />
        {stop && (
          <Progress
            label={`${formatCount(done)} of ${plural(total, 'trace')}`}
            progress={done / total || 0}
            cancel={stop}
          />
        )}
        {folder && !stop && done < total && (
          <p className="text-sm text-warn">
            Stopped after {formatCount(done)} of {plural(total, 'trace')}.
          </p>
        )}
        <div className="ms-auto flex flex-wrap gap-2">
          {folder && total > 1 && (
            <Button
              title="For a log that is spread over files, such as a file for each request"
              onClick={() => void readAndOpen(folder.files).catch(notifyError)}
            >
              Read as one log
            </Button>
          )}
          {folder && rows.length > 0 && (
            <Button
              icon={Save}
              title="Otherwise only those that you open are saved in this browser"
              onClick={() => void saveRows(rows).catch(notifyError)}
            >
              {rows.length === all.length && done === total
                ? 'Save all'
                : `Save these ${formatCount(rows.length)}`}
            </Button>
          )}
        </div>
      </div>
      <UnreadFiles unread={unread} isOpen={all.length === 0 && !stop} />
      {all.length > 0 ? (
        <div className="flex gap-2 max-lg:flex-col lg:min-h-0 lg:flex-1">
          <div className="flex min-w-0 flex-1 flex-col gap-2">
            <Figures overview={overview} of={all.length} />
            <section
              aria-label="Conversations"
              className="flex min-h-0 flex-col rounded-lg border bg-panel lg:flex-1"
            >
              <Filters filter={filter} />
              <TraceTable rows={rows} hasFiles={folder !== undefined} />
            </section>
          </div>
          <Breakdowns overview={overview} filter={filter} />
        </div>
      ) : (
        listing &&
        !stop &&
        done === total && (
          <Empty>
            <p>
              {folder
                ? `No conversation was found in ${folder.label}.`
                : 'No conversation is saved in this browser yet.'}{' '}
              Drop a folder of traces here to see which failed, why, and what they cost.
            </p>
            <Button icon={FolderOpen} onClick={() => openDialog('open')}>
              Open a folder
            </Button>
          </Empty>
        )
      )}
    </div>
  );
}

/** Follows the library, in this tab and in others, and the user's prices. */
function useCurrentListing(isFolder: boolean): void {
  const prices = useGivenPrices();
  useEffect(() => {
    if (isFolder) return repriceFolder();
    const relist = (): void => void listSaved().catch(notifyError);
    let timer = setTimeout(relist);
    const unwatch = library.watch(() => {
      clearTimeout(timer);
      timer = setTimeout(relist, RELISTING_DELAY_MS);
    });
    return () => {
      unwatch();
      clearTimeout(timer);
      useTraces.getState().saved?.stop?.();
    };
  }, [isFolder, prices]);
}

function Sources(): ReactNode {
  const label = useTraces(({ folder }) => folder?.label);
  const isFolder = useTraces(({ shown }) => shown === 'folder') && label !== undefined;
  const isConnected = useLocalServer(({ status }) => status === 'connected');
  useEffect(() => {
    if (isConnected) relistNamedFiles();
  }, [isConnected]);
  const choice = (text: string, isPressed: boolean, onClick: () => void): ReactNode => (
    <Button variant={isPressed ? 'primary' : 'outline'} aria-pressed={isPressed} onClick={onClick}>
      <span className="max-w-56 truncate">{text}</span>
    </Button>
  );
  return (
    <div role="group" aria-label="Which conversations" className="flex flex-wrap gap-1">
      {choice('Saved in this browser', !isFolder, () => showTraces('saved'))}
      {label !== undefined && choice(label, isFolder, () => showTraces('folder'))}
    </div>
  );
}

function Filters({ filter }: { filter: Filter }): ReactNode {
  const { query = '', only = '', cause, outcome, tool, toolFailed, model } = filter;
  const chips = Object.entries({
    cause: cause?.replace(/^\w+ /, ''),
    outcome,
    tool: tool !== undefined && toolFailed ? `${tool} failed` : tool,
    model,
  }).filter(([, text]) => text !== undefined);
  return (
    <div className="flex flex-wrap items-center gap-2 border-b p-2">
      <input
        type="search"
        aria-label="Search the conversations"
        placeholder="Search files, titles, errors and tools"
        className="field w-72 max-w-full"
        value={query}
        onChange={({ target }) => filterTraces({ query: target.value })}
      />
      <select
        aria-label="Show"
        className="field w-auto"
        value={only}
        onChange={({ target }) => filterTraces({ only: (target.value || undefined) as Filter['only'] })}
      >
        <option value="">All</option>
        <option value="failed">Only those that failed</option>
        <option value="troubled">Only those with a problem</option>
      </select>
      {chips.map(([part, text]) => (
        <Button
          key={part}
          small
          icon={X}
          aria-label={`Stop filtering by ${text}`}
          onClick={() => filterTraces({ [part]: undefined })}
        >
          <span className="max-w-56 truncate">{text}</span>
        </Button>
      ))}
    </div>
  );
}

function UnreadFiles({ unread, isOpen }: Pick<Listing, 'unread'> & { isOpen: boolean }): ReactNode {
  const errors = unread.filter(({ kind }) => kind === 'error');
  const skipped = unread.filter(({ kind }) => kind === 'skipped');
  if (unread.length === 0) return null;
  return (
    <details open={isOpen} className="shrink-0 rounded-lg border bg-panel px-3 py-1.5 text-sm">
      <summary className={clsx(errors.length > 0 ? 'text-danger' : 'text-muted')}>
        {errors.length > 0 && `${plural(errors.length, 'file')} could not be read. `}
        {skipped.length > 0 && `Skipped ${plural(skipped.length, 'file')} with no conversation.`}
      </summary>
      <ul
        tabIndex={0}
        aria-label="Files that were not read"
        className="max-h-40 overflow-y-auto wrap-anywhere"
      >
        <LongList items={[...errors, ...skipped]} limit={50}>
          {({ name, reason }) => (
            <li key={name} className="py-0.5">
              <span className="font-medium">{name}</span>: <Sentence>{reason}</Sentence>
            </li>
          )}
        </LongList>
      </ul>
    </details>
  );
}
