import { Check, Plus, RotateCw } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { CopyButton } from '@/components/ui/CopyButton';
import { Dialog } from '@/components/ui/Dialog';
import { Diff } from '@/components/ui/Diff';
import { LongList } from '@/components/ui/LongList';
import { Note, Sentence } from '@/components/ui/Note';
import { checkBody, isError } from '@/lib/contract/check';
import { DEFAULT_PARAMS, type ToolEntry } from '@/lib/conversation/setup';
import { TOOL_SERVERS_PATH, type ToolServerInfo } from '@/lib/local-api/remote-tools';
import { asObject, asString, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { addOfferedTools, refresh, takeOfferedDefinitions, useToolServers } from '@/lib/store/tool-servers';
import { useSetup } from '@/lib/store/workbench';
import { counterpartOf, differingFrom, nameOf } from '@/lib/tools/remote/offered';
import { useLocalRoute } from './use-local-route';

const SAMPLE_MODULE = `export const getTime = {
  name: 'get_time',
  description: 'Gives the time now, in UTC.',
  input_schema: { type: 'object', properties: {} },
  run: () => new Date().toISOString(),
};`;

const SAMPLE_CONFIG = stringifyJson(
  { mcpServers: { everything: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-everything'] } } },
  2,
);

/** The tools of the modules and MCP servers that the local server was started with. */
export default function ToolServersDialog(): ReactNode {
  const { data: servers, error } = useLocalRoute<ToolServerInfo[]>(TOOL_SERVERS_PATH);
  return (
    <Dialog title="Tools from modules and MCP servers">
      {error && (
        <Note tone="warn">
          <Sentence>{error}</Sentence>
        </Note>
      )}
      {servers?.map((server) => (
        <Server key={server.name} server={server} />
      ))}
      {(servers ?? error) && (
        <>
          <HowToAdd title="Add a module" sample={SAMPLE_MODULE} isOpen={!servers?.length}>
            Only the command line can name code to run. Export the SDK's runnable tools, the AI SDK's `tool()`
            or plain ones like this, and start `loopstep --tools tools.ts`.
          </HowToAdd>
          <HowToAdd title="Add a server" sample={SAMPLE_CONFIG} isOpen={!servers?.length}>
            Only a config file can name a server. Save one like this, and start `loopstep --mcp mcp.json`.
          </HowToAdd>
        </>
      )}
    </Dialog>
  );
}

interface HowToAddProps {
  readonly title: string;
  readonly sample: string;
  readonly isOpen: boolean;
  readonly children: string;
}

function HowToAdd({ title, sample, isOpen, children }: HowToAddProps): ReactNode {
  return (
    <details open={isOpen} className="space-y-2 text-sm">
      <summary className="w-fit">{title}</summary>
      <p>
        <Sentence>{children}</Sentence>
      </p>
      <pre className="rounded-md bg-canvas p-2 font-mono whitespace-pre-wrap">{sample}</pre>
      <CopyButton text={() => sample} />
    </details>
  );
}

/** Each is asked on its own, so that a slow one does not hide the others. */
function Server({ server }: { server: ToolServerInfo }): ReactNode {
  const known = useToolServers((state) => state.get(server.name));
  const { tools } = useSetup();
  const [isRestarting, setRestarting] = useState(false);
  useEffect(() => void refresh(server), [server]);
  const { offered = [], error, changes = [] } = known ?? {};
  const added = new Set(tools.map((tool) => counterpartOf(tool, offered)));
  const missing = offered.filter((offer) => !added.has(offer));
  const differing = differingFrom(tools, offered);
  const restart = (): void => {
    setRestarting(true);
    void refresh(server, 'restart').then(() => setRestarting(false));
  };
  return (
    <section aria-label={server.name} className="space-y-1.5 text-sm">
      <div className="flex items-center gap-2 border-b pb-1.5">
        <h3 className="me-auto font-semibold wrap-anywhere">{server.name}</h3>
        <Button
          small
          icon={RotateCw}
          aria-disabled={isRestarting}
          onClick={isRestarting ? undefined : restart}
        >
          {isRestarting ? 'Restarting…' : 'Restart'}
        </Button>
        {offered.length > 1 && (
          <Button small disabled={missing.length === 0} onClick={() => addOfferedTools(missing)}>
            Add all
          </Button>
        )}
      </div>
      {error && (
        <Note tone="danger" className="whitespace-pre-wrap">
          {error}
        </Note>
      )}
      {!error && offered.length === 0 && (
        <p className="text-muted">{known ? 'It offers no tools.' : 'Connecting…'}</p>
      )}
      <LongList items={changes} limit={5}>
        {({ name, what, before, after }) => (
          <DefinitionDiff key={name} heading={`${name} was ${what}`} before={before} after={after} />
        )}
      </LongList>
      <LongList items={differing} limit={5}>
        {({ tool, definition }) => (
          <Differing
            key={tool.key}
            tool={tool}
            definition={definition}
            onTake={() => takeOfferedDefinitions(offered, tool)}
          />
        )}
      </LongList>
      <LongList items={offered}>
        {(offer, index) => (
          <Tool
            key={index}
            definition={asObject(offer.definition)}
            onAdd={added.has(offer) ? undefined : () => addOfferedTools([offer])}
          />
        )}
      </LongList>
    </section>
  );
}

function DefinitionDiff({
  heading,
  before,
  after,
}: {
  heading: ReactNode;
  before?: Json;
  after?: Json;
}): ReactNode {
  const text = (definition?: Json): string =>
    definition === undefined ? '' : `${stringifyJson(definition, 2)}\n`;
  return <Diff heading={heading} before={text(before)} after={text(after)} />;
}

function Differing({
  tool,
  definition,
  onTake,
}: {
  tool: ToolEntry;
  definition: Json;
  onTake: () => void;
}): ReactNode {
  const heading = (
    <>
      {nameOf(tool)}: from this branch's to the source's
      <Button small className="font-sans" aria-label={`Use the source's ${nameOf(tool)}`} onClick={onTake}>
        Use the source's
      </Button>
    </>
  );
  return <DefinitionDiff heading={heading} before={tool.definition} after={definition} />;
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
