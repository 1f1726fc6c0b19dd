import type { ReactNode } from 'react';
import { LongList } from '@/components/ui/LongList';
import t from '@/lib/messages/en/blocks';
import { typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isList, textOrJson, type JsonObject } from '@/lib/protocol/json';
import { DocumentView } from './media';
import { Aside, Code, Data, Disclosure } from './parts';
import { SafeLink } from './SafeLink';
import { Prose } from './TextView';

type ContentView = (content: JsonObject) => ReactNode;

const execution: ContentView = ({ stdout, stderr, return_code, content, encrypted_stdout }) => (
  <>
    {encrypted_stdout && <Aside>{t.outputEncrypted}</Aside>}
    {stdout && <Code text={textOrJson(stdout)} />}
    {stderr && <Code label="stderr" text={textOrJson(stderr)} />}
    <Aside>
      return_code {textOrJson(return_code)}
      {asList(content).map((file) => ` · file ${asString(asObject(file).file_id)}`)}
    </Aside>
  </>
);

/** By the `type` of a server result's `content`. */
const CONTENT_VIEWS = new Map<string, ContentView>(
  Object.entries({
    code_execution_result: execution,
    encrypted_code_execution_result: execution,
    bash_code_execution_result: execution,
    web_fetch_result: ({ url, content }) => (
      <>
        <p className="text-sm">
          <SafeLink href={asString(url)} />
        </p>
        <DocumentView block={asObject(content)} />
      </>
    ),
    text_editor_code_execution_view_result: ({ content }) => <Code text={textOrJson(content)} />,
    text_editor_code_execution_create_result: ({ is_file_update }) => (
      <Aside>The file was {is_file_update ? 'overwritten' : 'created'}.</Aside>
    ),
    text_editor_code_execution_str_replace_result: ({ lines }) => (
      <Code text={asList(lines).map(asString).join('\n')} />
    ),
    tool_search_tool_search_result: ({ tool_references }) => (
      <Code
        text={
          asList(tool_references)
            .map((found) => asString(asObject(found).tool_name))
            .join(', ') || t.noToolMatched
        }
      />
    ),
    advisor_result: ({ text }) => <Prose text={asString(text)} />,
    advisor_redacted_result: () => <Aside>{t.adviceEncrypted}</Aside>,
  } satisfies Record<string, ContentView>),
);

export function ServerResultView({ block }: { block: JsonObject }): ReactNode {
  const content = asObject(block.content);
  const type = typeOf(content);
  if (type.endsWith('_error'))
    return <Code text={[content.error_code, content.error_message].map(asString).join('\n').trim()} />;
  return CONTENT_VIEWS.get(type)?.(content) ?? <Data value={block.content} />;
}

export function WebSearchView({ block }: { block: JsonObject }): ReactNode {
  if (!isList(block.content)) return <ServerResultView block={block} />;
  return (
    <Disclosure summary={t.results({ count: block.content.length })}>
      <LongList items={block.content.map(asObject)}>
        {({ url, title, page_age }, index) => (
          <p key={index} className="text-sm">
            <SafeLink href={asString(url)}>{asString(title)}</SafeLink>
            <span className="block truncate text-xs text-muted">
              {[url, page_age].map(asString).filter(Boolean).join(' · ')}
            </span>
          </p>
        )}
      </LongList>
    </Disclosure>
  );
}
