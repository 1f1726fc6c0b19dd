import type { ReactNode } from 'react';
import { plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { isBlock, isKnownBlockType, textOf, typeOf, type BlockType } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isList, type Json, type JsonObject } from '@/lib/protocol/json';
import { CallView } from './CallView';
import { DocumentView, ImageView } from './media';
import { Aside, Code, Data, Disclosure, Output } from './parts';
import { SafeLink } from './SafeLink';
import { ServerResultView, WebSearchView } from './server-results';
import { Prose, TextView } from './TextView';

type View = (props: { block: JsonObject }) => ReactNode;

const toolChange: View = ({ block }) => <Data value={block.tool} />;

const VIEWS: Record<BlockType, View> = {
  text: ({ block }) => <TextView blocks={[block]} />,
  image: ImageView,
  document: DocumentView,
  tool_use: CallView,
  server_tool_use: CallView,
  mcp_tool_use: CallView,
  tool_result: ResultView,
  mcp_tool_result: ResultView,
  web_search_tool_result: WebSearchView,
  web_fetch_tool_result: ServerResultView,
  code_execution_tool_result: ServerResultView,
  bash_code_execution_tool_result: ServerResultView,
  text_editor_code_execution_tool_result: ServerResultView,
  tool_search_tool_result: ServerResultView,
  advisor_tool_result: ServerResultView,
  tool_addition: toolChange,
  tool_removal: toolChange,
  thinking: ({ block }) =>
    asString(block.thinking) ? (
      <div className="text-muted">
        <Prose text={asString(block.thinking)} />
      </div>
    ) : (
      <Aside>The text is left out. Its signature carries the reasoning.</Aside>
    ),
  redacted_thinking: () => <Aside>Encrypted reasoning. It goes back to the API unchanged.</Aside>,
  compaction: ({ block }) =>
    asString(block.content) ? <Prose text={asString(block.content)} /> : <Aside>No readable summary.</Aside>,
  search_result: ({ block }) => (
    <Disclosure summary={asString(block.title) || 'Untitled result'}>
      <Aside>
        <SafeLink href={asString(block.source)} />
      </Aside>
      <Prose text={textOf(block.content)} />
    </Disclosure>
  ),
  tool_reference: ({ block }) => <Code text={`Loads ${asString(block.tool_name)}`} />,
  container_upload: ({ block }) => <Aside>Puts file {asString(block.file_id)} in the container.</Aside>,
  fallback: ({ block }) => (
    <Aside>
      {asString(asObject(block.to).model)} took over from {asString(asObject(block.from).model)}.
    </Aside>
  ),
  mcp_tool_listing: ({ block }) => (
    <Disclosure
      summary={`${plural(asList(block.tools).length, 'tool')} from ${asString(block.mcp_server_name)}`}
    >
      <Data value={block.tools} />
    </Disclosure>
  ),
  browser_state: ({ block }) => (
    <>
      <LongList items={asList(block.tabs).map(asObject)}>
        {({ title, url, active }, index) => (
          <Aside key={index}>
            {active ? 'Active tab' : 'Tab'}: {asString(title)} · {asString(url)}
          </Aside>
        )}
      </LongList>
      {block.state_changes && <Data value={block.state_changes} />}
    </>
  ),
};

/** The readable form of any block. One of an unknown type shows as JSON. */
export function BlockView({ block }: { block: Json }): ReactNode {
  const type = typeOf(block);
  const Known = isKnownBlockType(type) && VIEWS[type];
  return Known ? <Known block={asObject(block)} /> : <Data value={block} />;
}

function ResultView({ block: { content } }: { block: JsonObject }): ReactNode {
  if (content === undefined) return <Aside>no content</Aside>;
  if (typeof content === 'string') return <Output text={content} />;
  if (!isList(content) || content.length === 0) return <Data value={content} />;
  return (
    <LongList items={content} limit={10}>
      {(part, index) =>
        isBlock(part, 'text') && typeof part.text === 'string' ? (
          <Output key={index} text={part.text} />
        ) : (
          <BlockView key={index} block={part} />
        )
      }
    </LongList>
  );
}
