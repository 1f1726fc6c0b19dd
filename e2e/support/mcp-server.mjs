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
  count: () => ({ content: [text('Two were found.')], structuredContent: { ids: [1, 2] } }),
  repeat: () => ({ content: [text('{ "ids": [1, 2] }')], structuredContent: { ids: [1, 2] } }),
  pid: () => ({ content: [text(String(process.pid))] }),
  die: () => {
    console.error('Out of ink');
    process.exit(1);
  },
  hang: () => undefined,
  grow: () => {
    TOOLS.grown = () => ({ content: [] });
    console.log(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }));
    return { content: [] };
  },
};

export function answer({ id, method, params }) {
  if (id === undefined) return undefined;
  const results = {
    initialize: () => ({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: { listChanged: true } },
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

const NEWEST = '2026-07-28';

/** As a server that knows no `initialize`. */
export function answerNewest({ id, method, params }) {
  if (params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== NEWEST) {
    const data = { supported: [NEWEST], requested: params?.protocolVersion };
    return { jsonrpc: '2.0', id, error: { code: -32022, message: 'Unsupported protocol version', data } };
  }
  const result =
    method === 'server/discover'
      ? { supportedVersions: [NEWEST], capabilities: { tools: {} } }
      : answer({ id, method, params })?.result;
  return (
    result && {
      jsonrpc: '2.0',
      id,
      result: { resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...result },
    }
  );
}

if (process.argv.includes('--stubborn')) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}

if (process.argv.includes('--stdio')) {
  createInterface(process.stdin).on('line', (line) => {
    const reply = (process.argv.includes('--newest') ? answerNewest : answer)(JSON.parse(line));
    if (reply) console.log(JSON.stringify(reply));
  });
}
