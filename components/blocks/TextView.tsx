import { type ReactNode } from 'react';
import { lazy, Loading } from '@/components/ui/lazy';
import { LongList } from '@/components/ui/LongList';
import { LongText } from '@/components/ui/LongText';
import t from '@/lib/messages/en/blocks';
import { asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import { citationsOf, joinCited, placeOf, withCitationMarks } from './citations';
import { Aside, Data, Disclosure, Output } from './parts';
import { SafeLink } from './SafeLink';

const Markdown = lazy(() => import('./Markdown'));

/** The parser is slow on some long inputs, and nobody reads that much as prose. */
const LONGEST_MARKDOWN = 25_000;
const PROSE_LIMIT = 8000;
const HAS_MARKUP = /[*_`#|[>~\n]|https?:/;
const WHOLE_JSON = /^\s*(\{\s*"|\[\s*[{"])/;

export function Prose({ text }: { text: string }): ReactNode {
  if (WHOLE_JSON.test(text)) return <Output text={text} />;
  return (
    <LongText text={text} limit={PROSE_LIMIT}>
      {(shown) => {
        const plain = (
          <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
            {withCitationMarks(shown)}
          </p>
        );
        if (shown.length > LONGEST_MARKDOWN || !HAS_MARKUP.test(shown)) return plain;
        return (
          <Loading fallback={plain}>
            <Markdown text={shown} />
          </Loading>
        );
      }}
    </LongText>
  );
}

/** One text block, or several that make one cited answer. */
export function TextView({ blocks }: { blocks: readonly Json[] }): ReactNode {
  const text = joinCited(blocks);
  const citations = blocks.flatMap(citationsOf);
  const { text: first } = asObject(blocks[0]);
  if (typeof first !== 'string') return <Data value={first} />;
  return (
    <>
      {text.trim() ? <Prose text={text} /> : <Aside>{text ? t.onlyWhitespace : t.empty}</Aside>}
      {citations.length > 0 && (
        <Disclosure summary={<span className="text-muted">{t.citations({ count: citations.length })}</span>}>
          <LongList items={citations}>
            {(citation, index) => <Citation key={index} number={index + 1} citation={citation} />}
          </LongList>
        </Disclosure>
      )}
    </>
  );
}

function Citation({ number, citation }: { number: number; citation: JsonObject }): ReactNode {
  const title = asString(citation.title ?? citation.document_title) || t.untitled;
  return (
    <div className="text-sm">
      <span className="text-server">[{number}]</span>{' '}
      <SafeLink href={asString(citation.url ?? citation.source)}>{title}</SafeLink>{' '}
      <span className="text-muted">{placeOf(citation)}</span>
      <blockquote dir="auto" className="border-s-2 ps-2 wrap-anywhere text-muted">
        <LongText text={asString(citation.cited_text)} />
      </blockquote>
    </div>
  );
}
