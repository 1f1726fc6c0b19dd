import { useEffect } from 'react';
import { patternOf } from '@/lib/conversation/search';

const NAME = 'found';
const STYLE = `::highlight(${NAME}) { background: color-mix(in srgb, var(--warn) 30%, transparent) }`;

/** Marks the text in the timeline's rows as they come into view, without any view having to know of it. */
export function useHighlight(text: string): void {
  useEffect(() => {
    const timeline = document.querySelector('section:has([data-timeline])');
    if (!text || !timeline) return undefined;
    const pattern = patternOf(text, 'g');
    const highlight = new Highlight();
    const mark = (): void => {
      highlight.clear();
      const nodes = document.createNodeIterator(
        timeline.querySelector('[data-timeline]') ?? timeline,
        NodeFilter.SHOW_TEXT,
      );
      for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
        for (const { index, 0: match } of node.textContent?.matchAll(pattern) ?? []) {
          const [startOffset, endOffset] = [index, index + match.length];
          highlight.add(
            new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }),
          );
        }
      }
    };
    const changes = new MutationObserver(mark);
    changes.observe(timeline, { childList: true, characterData: true, subtree: true });
    const style = document.head.appendChild(
      Object.assign(document.createElement('style'), { textContent: STYLE }),
    );
    CSS.highlights.set(NAME, highlight);
    mark();
    return () => {
      changes.disconnect();
      style.remove();
      CSS.highlights.delete(NAME);
    };
  }, [text]);
}
