import { prerender } from 'react-dom/static';
import { BlockView } from '@/components/blocks/BlockView';
import { blocksOf, isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { asList, type Json } from '@/lib/protocol/json';
import { assembleResponses, parseSse } from '@/lib/protocol/stream';
import type { Report } from '../check';
import { readRecordings, type Recording } from '../recordings';

const VISIBLE = /<img|<li|<hr|>\s*[^<\s]/;

function blocksIn({ request, response, sse }: Recording): Json[] {
  const streamed = assembleResponses(parseSse(sse ?? '')).map((assembled) => assembled.response);
  return [...asList(request?.messages), response, ...streamed].flatMap(blocksOf);
}

async function render(block: Json): Promise<string> {
  const { prelude } = await prerender(<BlockView block={block} />, { onError: () => undefined });
  return new Response(prelude).text();
}

/** Renders every recorded block with the timeline's own views. */
export default async function check(): Promise<Report> {
  const counts = new Map<string, number>();
  const faults: string[] = [];
  for (const recording of readRecordings()) {
    for (const block of blocksIn(recording)) {
      const type = typeOf(block);
      const label = isKnownBlockType(type) ? type : `${type || 'untyped'} (as JSON)`;
      counts.set(label, (counts.get(label) ?? 0) + 1);
      try {
        const html = await render(block);
        // React marks a part that threw with this comment.
        if (html.includes('<!--$!-->')) faults.push(`${recording.source}: part of a ${type} threw`);
        if (!VISIBLE.test(html)) faults.push(`${recording.source}: a ${type} shows nothing`);
      } catch (error) {
        faults.push(`${recording.source}: a ${type} threw ${messageOf(error)}`);
      }
    }
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const byType = [...counts].sort((a, b) => b[1] - a[1]).map(([type, count]) => `${type} ${count}`);
  return { lines: [`${total} blocks rendered: ${byType.join(', ')}`], faults };
}
