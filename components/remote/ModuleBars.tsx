import { FileCode } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import {
  addOfferedTools,
  followToolServers,
  useToolServers,
  type KnownServer,
} from '@/lib/store/tool-servers';
import { openDialog } from '@/lib/store/ui';
import { useSetup } from '@/lib/store/workbench';
import { describeChanges, differingFrom, missingFrom } from '@/lib/tools/remote/offered';
import { plural } from '@/lib/util/count';

/** A line for each module, which says what its latest save did. */
export default function ModuleBars(): ReactNode {
  const servers = useToolServers();
  useEffect(() => {
    const mounted = new AbortController();
    followToolServers(mounted.signal);
    return () => mounted.abort();
  }, []);
  return Array.from(
    servers.values(),
    (server) => server.isModule && <ModuleBar key={server.name} module={server} />,
  );
}

function ModuleBar({ module }: { module: KnownServer }): ReactNode {
  const { name, offered, error, changedAt, changes = [] } = module;
  const { tools } = useSetup();
  const missing = missingFrom(tools, offered);
  const differing = differingFrom(tools, offered).length;
  const news =
    changedAt && `loaded again at ${new Date(changedAt).toLocaleTimeString()}: ${describeChanges(changes)}`;
  return (
    <section
      aria-label={`Module ${name}`}
      className="shrink-0 space-y-1.5 border-b bg-canvas px-3 py-1.5 text-sm"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <FileCode aria-hidden className="size-4 shrink-0 text-muted" />
        <code className="font-semibold wrap-anywhere">{name}</code>
        <span role="status" className="me-auto wrap-anywhere text-muted">
          {plural(offered.length, 'tool')}
          {error ? offered.length > 0 && ', from the last good version' : news && ` · ${news}`}
        </span>
        {missing.length > 0 && (
          <Button small onClick={() => addOfferedTools(missing)}>
            Add {plural(missing.length, 'tool')} to this branch
          </Button>
        )}
        <Button small onClick={() => openDialog('mcp')}>
          {differing > 0
            ? `Compare ${plural(differing, 'differing definition')}`
            : changes.length > 0
              ? 'Show changes'
              : 'Show tools'}
        </Button>
      </div>
      {error && (
        <pre
          role="alert"
          tabIndex={0}
          className="max-h-32 overflow-auto font-mono text-xs wrap-anywhere whitespace-pre-wrap text-danger"
        >
          {error}
        </pre>
      )}
    </section>
  );
}
