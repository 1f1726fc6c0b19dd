import type { ReactNode } from 'react';
import { LongList } from '@/components/ui/LongList';
import t from '@/lib/messages/en/blocks';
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
      <Aside>{t.thinkingOmitted}</Aside>
    ),
  redacted_thinking: () => <Aside>{t.thinkingEncrypted}</Aside>,
  compaction: ({ block }) =>
    asString(block.content) ? <Prose text={asString(block.content)} /> : <Aside>{t.noSummary}</Aside>,
  search_result: ({ block }) => (
    <Disclosure summary={asString(block.title) || t.untitledResult}>
      <Aside>
        <SafeLink href={asString(block.source)} />
      </Aside>
      <Prose text={textOf(block.content)} />
    </Disclosure>
  ),
  tool_reference: ({ block }) => <Code text={t.loadsTool({ name: asString(block.tool_name) })} />,
  container_upload: ({ block }) => <Aside>{t.putsFile({ id: asString(block.file_id) })}</Aside>,
  fallback: ({ block }) => (
    <Aside>
      {t.tookOver({ to: asString(asObject(block.to).model), from: asString(asObject(block.from).model) })}
    </Aside>
  ),
  mcp_tool_listing: ({ block }) => (
    <Disclosure
      summary={t.toolsFrom({ count: asList(block.tools).length, server: asString(block.mcp_server_name) })}
    >
      <Data value={block.tools} />
    </Disclosure>
  ),
  browser_state: ({ block }) => (
    <>
      <LongList items={asList(block.tabs).map(asObject)}>
        {({ title, url, active }, index) => (
          <Aside key={index}>
            {active ? t.activeTab : t.tab}: {asString(title)} · {asString(url)}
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
  if (content === undefined) return <Aside>{t.noContent}</Aside>;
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
