import type { MarkedToken, Token, Tokens } from 'marked';
import { Fragment, useMemo, type ReactNode } from 'react';
import { SafeLink } from './SafeLink';
import { withCitationMarks } from './citations';
import { tokensOf } from './markdown-tokens';
import t from '@/lib/messages/en/blocks';

/** Tokens become elements, never HTML: markup in the text stays text, and no image is fetched. */
export default function Markdown({ text }: { text: string }): ReactNode {
  const tokens = useMemo(() => tokensOf(text), [text]);
  if (!tokens)
    return (
      <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
        {withCitationMarks(text)}
      </p>
    );
  return <div className="markdown">{renderAll(tokens)}</div>;
}

function renderAll(tokens: readonly Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{render(token as MarkedToken)}</Fragment>);
}

function render(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p dir="auto">{renderAll(token.tokens)}</p>;
    case 'heading':
      return (
        <p dir="auto" className="font-semibold">
          {token.text ? renderAll(token.tokens) : token.raw}
        </p>
      );
    case 'text':
      return token.tokens ? renderAll(token.tokens) : withCitationMarks(token.text);
    case 'escape':
      return token.text;
    case 'strong':
      return <strong className="font-semibold">{renderAll(token.tokens)}</strong>;
    case 'em':
      return <em>{renderAll(token.tokens)}</em>;
    case 'del':
      return <del>{renderAll(token.tokens)}</del>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'code':
      return <pre>{withCitationMarks(token.text)}</pre>;
    case 'blockquote':
      return <blockquote>{renderAll(token.tokens)}</blockquote>;
    case 'link':
      return <SafeLink href={token.href}>{renderAll(token.tokens)}</SafeLink>;
    case 'image':
      return (
        <SafeLink href={token.href}>
          {t.imageNotLoaded} {token.text || token.href}
        </SafeLink>
      );
    case 'list':
      return renderList(token);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return renderTable(token);
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
      return null;
    default:
      return <span className="whitespace-pre-wrap">{withCitationMarks(token.raw)}</span>;
  }
}

function renderList({ ordered, start, items }: Tokens.List): ReactNode {
  const children = items.map((item, index) => (
    <li key={index} dir="auto">
      {renderAll(item.tokens)}
    </li>
  ));
  return ordered ? <ol start={Number(start)}>{children}</ol> : <ul>{children}</ul>;
}

function renderTable({ header, rows }: Tokens.Table): ReactNode {
  const renderRow = (cells: Tokens.TableCell[], Cell: 'th' | 'td', key?: number): ReactNode => (
    <tr key={key}>
      {cells.map((cell, index) => (
        <Cell key={index}>{renderAll(cell.tokens)}</Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{renderRow(header, 'th')}</thead>
      <tbody>{rows.map((cells, index) => renderRow(cells, 'td', index))}</tbody>
    </table>
  );
}
