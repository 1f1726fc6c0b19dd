import type { ReactNode } from 'react';
import { asList, asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';

// A citation's number travels through the markdown parser between two private-use characters.
const MARK = /\uE000(\d+)\uE001/;

export const citationsOf = (block: Json | undefined): JsonObject[] =>
  asList(asObject(block).citations).map(asObject);

/** The API splits a cited answer into many text blocks, mid-sentence. This is their text as one, with marks. */
export function joinCited(blocks: readonly Json[]): string {
  let count = 0;
  return blocks
    .map((block) => {
      const text = asString(asObject(block).text);
      const marks = citationsOf(block).map(() => `\uE000${++count}\uE001`);
      const end = text.trimEnd().length;
      return text.slice(0, end) + marks.join('') + text.slice(end);
    })
    .join('');
}

export function withCitationMarks(text: string): ReactNode {
  return text.split(MARK).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <sup key={index} className="ps-0.5 text-server">
        [{part}]
      </sup>
    ),
  );
}

export function placeOf(citation: JsonObject): string {
  const range = (unit: string, start?: Json, end?: Json): string | false =>
    typeof start === 'number' && typeof end === 'number' && `${unit} ${start}–${end}`;
  return (
    range('characters', citation.start_char_index, citation.end_char_index) ||
    range('pages', citation.start_page_number, citation.end_page_number) ||
    range('blocks', citation.start_block_index, citation.end_block_index) ||
    ''
  );
}
