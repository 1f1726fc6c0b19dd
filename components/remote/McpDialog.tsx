import { Check, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { CopyButton } from '@/components/ui/CopyButton';
import { Dialog } from '@/components/ui/Dialog';
import { LongList } from '@/components/ui/LongList';
import { Note, Sentence } from '@/components/ui/Note';
import { checkBody, isError } from '@/lib/contract/check';
import { DEFAULT_PARAMS, newTool } from '@/lib/conversation/setup';
import { asString, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import { updateSetup, useSetup } from '@/lib/store/workbench';
import { MCP_PATH, type McpListing } from '@/lib/local-api/remote-tools';
import { useLocalRoute } from './use-local-route';

const SAMPLE_CONFIG = stringifyJson(
  { mcpServers: { everything: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-everything'] } } },
  2,
);

/** The tools of the servers that the local server was started with. */
export default function McpDialog(): ReactNode {
  const { data: servers, error } = useLocalRoute<string[]>(MCP_PATH);
  return (
    <Dialog title="Tools from MCP servers">
      {error && (
        <Note tone="warn">
          <Sentence>{error}</Sentence>
        </Note>
      )}
      {servers?.map((server) => (
        <Server key={server} server={server} />
      ))}
      {(servers ?? error) && (
        <details open={!servers?.length} className="space-y-2 text-sm">
          <summary className="w-fit">Add a server</summary>
          <p>
            <Sentence>
              Only a config file can name a server. Save one like this, and start `loopstep --mcp mcp.json`.
            </Sentence>
          </p>
          <pre className="rounded-md bg-canvas p-2 font-mono whitespace-pre-wrap">{SAMPLE_CONFIG}</pre>
          <CopyButton text={() => SAMPLE_CONFIG} />
        </details>
      )}
    </Dialog>
  );
}

/** Each is asked on its own, so that a slow one does not hide the others. */
function Server({ server }: { server: string }): ReactNode {
  const asked = useLocalRoute<McpListing>(`${MCP_PATH}/${encodeURIComponent(server)}`);
  const { tools = [], error = asked.error } = asked.data ?? {};
  const added = new Set(
    useSetup().tools.flatMap(({ source }) => (source?.mcp?.server === server ? source.mcp.tool : [])),
  );
  const missing = tools.filter(({ name }) => !added.has(asString(name)));
  const add = (definitions: readonly JsonObject[]): void => {
    const entries = definitions.map((definition) =>
      newTool(definition, { kind: 'mcp', mcp: { server, tool: asString(definition.name) } }),
    );
    updateSetup((setup) => ({ ...setup, tools: [...setup.tools, ...entries] }));
  };
  return (
    <section aria-label={server} className="space-y-1.5 text-sm">
      <div className="flex items-center justify-between gap-2 border-b pb-1.5">
        <h3 className="font-semibold wrap-anywhere">{server}</h3>
        {tools.length > 1 && (
          <Button small disabled={missing.length === 0} onClick={() => add(missing)}>
            Add all
          </Button>
        )}
      </div>
      {error && (
        <Note tone="danger" className="whitespace-pre-wrap">
          {error}
        </Note>
      )}
      {!error && tools.length === 0 && (
        <p className="text-muted">{asked.data ? 'It offers no tools.' : 'Connecting…'}</p>
      )}
      <LongList items={tools}>
        {(tool, index) => (
          <Tool
            key={index}
            definition={tool}
            onAdd={missing.includes(tool) ? () => add([tool]) : undefined}
          />
        )}
      </LongList>
    </section>
  );
}

function Tool({ definition, onAdd }: { definition: JsonObject; onAdd: (() => void) | undefined }): ReactNode {
  const name = asString(definition.name);
  const { findings } = checkBody({ ...DEFAULT_PARAMS, tools: [definition] }, 'request');
  const refusals = findings.filter((finding) => isError(finding) && finding.path[0] === 'tools');
  return (
    <div className="flex items-start justify-between gap-2">
      <div className="min-w-0 wrap-anywhere">
        <code>{name}</code>
        <p className="line-clamp-2 text-xs text-muted">{asString(definition.description)}</p>
        {refusals.map(({ message }, index) => (
          <p key={index} className="text-xs text-danger">
            <Sentence>{`The API would refuse it until you edit it. ${message}`}</Sentence>
          </p>
        ))}
      </div>
      <Button
        small
        icon={onAdd ? Plus : Check}
        aria-label={`${onAdd ? 'Add' : 'Added'} ${name}`}
        aria-disabled={!onAdd}
        onClick={onAdd}
      >
        {onAdd ? 'Add' : 'Added'}
      </Button>
    </div>
  );
}
