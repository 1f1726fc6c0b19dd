import fc from 'fast-check';
import { prerender } from 'react-dom/static';
import { expect, test } from 'vitest';
import { BlockView } from './BlockView';
import { TextView } from './TextView';

const html = async (view) => new Response((await prerender(view)).prelude).text();
const shown = (block) => html(<BlockView block={block} />);
const readable = async (block) => (await shown(block)).replace(/<[^>]+>/g, '').replaceAll('&quot;', '"');
const serverResult = (name, content) => ({ type: `${name}_tool_result`, content });

test.each([
  [{ type: 'thinking', thinking: 'Let me **see**.' }, 'Let me see.'],
  [{ type: 'tool_result', content: '{"id":12345678901234567890}' }, '{ "id": 12345678901234567890 }'],
  [{ type: 'tool_result', content: [{ type: 'tool_reference', tool_name: 'found' }] }, 'Loads found'],
  [{ type: 'server_tool_use', input: { code: 'a = 1\nprint(a)' } }, 'a = 1\nprint(a)'],
  [{ type: 'tool_use', input: { text: 'a\nb', path: 'p' } }, '{ "path": "p" }texta\nb'],
  [serverResult('web_search', [{ type: 'web_search_result' }]), '1 result'],
  [
    serverResult('web_search', { type: 'web_search_tool_result_error', error_code: 'unavailable' }),
    'unavailable',
  ],
  [
    serverResult('bash_code_execution', {
      type: 'bash_code_execution_result',
      stderr: 'oops',
      return_code: 2,
    }),
    'oopsreturn_code 2',
  ],
  [{ type: 'fallback', from: { model: 'a' }, to: { model: 'b' } }, 'b took over from a'],
  [{ type: 'hologram', depth: 3 }, '{ "type": "hologram", "depth": 3 }'],
])('%# reads well', async (block, text) => {
  expect(await readable(block)).toContain(text);
});

test('markup, script links and remote images in a trace take no effect', async () => {
  const text =
    '<img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](https://example.com/b.png)\n\n<script>1</script>';
  const page = await shown({
    type: 'tool_result',
    content: [
      { type: 'thinking', thinking: text },
      { type: 'image', source: { type: 'url', url: 'https://example.com/c.png' } },
      { type: 'image', source: { type: 'base64', media_type: 'image/svg+xml', data: 'PHN2Zy8+' } },
    ],
  });
  expect(page).not.toMatch(/<img|<script|href="javascript/);
  expect(page).toContain('&lt;script&gt;');
});

test('text blocks that citations have split read as one, with numbered marks', async () => {
  const blocks = [
    { type: 'text', text: 'It is **very ' },
    { type: 'text', text: 'cold** ', citations: [{ cited_text: 'Brr' }] },
    { type: 'text', text: 'today.' },
  ];
  expect((await html(<TextView blocks={blocks} />)).replace(/<[^>]+>/g, '')).toBe(
    'It is very cold[1] today.1 citation',
  );
});

test('a huge result puts only its start on the page', async () => {
  expect((await shown({ type: 'tool_result', content: 'line\n'.repeat(1e6) })).length).toBeLessThan(2000);
});

test('no field of any type makes a view throw', async () => {
  const types = [
    'text',
    'image',
    'document',
    'tool_use',
    'tool_result',
    'web_search_tool_result',
    'advisor_tool_result',
    'browser_state',
    'search_result',
  ];
  const value = fc.jsonValue({ maxDepth: 2 });
  const block = fc.record({
    type: fc.constantFrom(...types),
    text: value,
    content: value,
    source: value,
    input: value,
    tabs: value,
    citations: value,
  });
  await fc.assert(
    fc.asyncProperty(block, async (odd) => typeof (await shown(odd)) === 'string'),
    { seed: 1, numRuns: 200 },
  );
});
