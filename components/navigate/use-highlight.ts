import { useEffect } from 'react';
import { patternOf } from '@/lib/conversation/search';

const NAME = 'found';
const STYLE = `::highlight(${NAME}) { background: color-mix(in srgb, var(--warn) 30%, transparent) }`;

/** A match may span several nodes, as a key and its value do. */
function rangesIn(row: Element, pattern: RegExp): StaticRange[] {
  const pieces: { readonly node: Node; readonly start: number }[] = [];
  const nodes = document.createNodeIterator(row, NodeFilter.SHOW_TEXT);
  let text = '';
  for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
    pieces.push({ node, start: text.length });
    text += node.textContent;
  }
  return [...text.matchAll(pattern)].flatMap(({ index, 0: match }) => {
    const end = index + match.length;
    const first = pieces.findLast(({ start }) => start <= index);
    const last = pieces.findLast(({ start }) => start < end);
    if (!first || !last) return [];
    return new StaticRange({
      startContainer: first.node,
      startOffset: index - first.start,
      endContainer: last.node,
      endOffset: end - last.start,
    });
  });
}

/** Marks the text in the timeline's rows as they come into view, without any view having to know of it. */
export function useHighlight(text: string): void {
  useEffect(() => {
    const timeline = document.querySelector('section:has([data-timeline])');
    if (!text || !timeline) return undefined;
    const pattern = patternOf(text, 'g');
    const highlight = new Highlight();
    const mark = (): void => {
      highlight.clear();
      const rows = timeline.querySelectorAll('[data-timeline] [data-index]');
      for (const row of rows) for (const range of rangesIn(row, pattern)) highlight.add(range);
    };
    const changes = new MutationObserver(mark);
    changes.observe(timeline, { childList: true, characterData: true, subtree: true });
    // A report's policy would refuse a style element.
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    document.adoptedStyleSheets = [style];
    CSS.highlights.set(NAME, highlight);
    mark();
    return () => {
      changes.disconnect();
      document.adoptedStyleSheets = [];
      CSS.highlights.delete(NAME);
    };
  }, [text]);
}
