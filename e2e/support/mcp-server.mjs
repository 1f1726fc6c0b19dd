// An MCP server that misbehaves on request. Run as a program it speaks stdio; `answer` also serves HTTP.
import { createInterface } from 'node:readline';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYAAAAAYAAjCB0C8AAAAASUVORK5CYII=';
const text = (value) => ({ type: 'text', text: value });

const TOOLS = {
  'notes.read': () => ({ content: [text('A note.')] }),
  has_key: () => ({ content: [text(`${'ANTHROPIC_API_KEY' in process.env} ${process.env.GIVEN}`)] }),
  fail: () => ({
    isError: true,
    content: [text('No.'), { type: 'image', mimeType: 'image/png', data: PIXEL }],
  }),
  sing: () => ({ content: [text(''), { type: 'audio', mimeType: 'audio/wav', data: '' }] }),
  die: () => process.exit(1),
  hang: () => undefined,
};

export function answer({ id, method, params }) {
  if (id === undefined) return undefined;
  const results = {
    initialize: () => ({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'unruly', version: '1' },
    }),
    'tools/list': () => ({
      tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } })),
    }),
    'tools/call': () => TOOLS[params.name](),
  };
  if (!results[method]) return { jsonrpc: '2.0', id, error: { code: -32601, message: 'No such method' } };
  const result = results[method]();
  return result && { jsonrpc: '2.0', id, result };
}

if (process.argv.includes('--stdio')) {
  createInterface(process.stdin).on('line', (line) => {
    const reply = answer(JSON.parse(line));
    if (reply) console.log(JSON.stringify(reply));
  });
}
