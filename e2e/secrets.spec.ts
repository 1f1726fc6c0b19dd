import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import Anthropic from '@anthropic-ai/sdk';
import { expect } from '@playwright/test';
import { dataInReport } from '@/lib/formats/report';
import { startStub } from './support/server-stub';
import { test } from './support/server-test';
import { addBuiltIn } from './support/setup-pane';
import type { Workbench } from './support/workbench';

const SECRETS = {
  serverKey: 'sk-ant-dummy-planted-in-the-environment',
  typedKey: 'sk-ant-dummy-planted-in-the-page',
  typedToken: 'planted-token-of-the-page',
  programKey: 'sk-ant-dummy-planted-in-the-program',
  programToken: 'planted-token-of-the-program',
};
const MCP_URL = 'https://mcp.example.com';

async function unpackedLink(bench: Workbench) {
  const link = await bench.sharedLink();
  return String(gunzipSync(Buffer.from(link.split('#share=')[1], 'base64url')));
}

/** Each kind of export of the open conversation, its link unpacked. */
async function everyExport(bench: Workbench) {
  const exports = [await unpackedLink(bench)];
  await bench.page.keyboard.press('Escape');
  await bench.openExport('File');
  for (const tab of await bench.page.getByRole('dialog').getByRole('tab').allInnerTexts()) {
    await bench.openExport(tab);
    exports.push(readFileSync(await bench.download(), 'utf8'));
  }
  await bench.page.keyboard.press('Escape');
  return exports;
}

test('planted keys and tokens reach the upstream, and no export, link, log or store', async ({
  bench,
  page,
  start,
}) => {
  let received = '';
  const upstream = await startStub(async (request, response) => {
    // As a careless gateway does, it quotes the credentials that it refuses, in a 401 or after a 200.
    const quoted = (request.rawHeaders.join(' ') + (await text(request))).match(/[\w-]*planted[\w-]*/g);
    const error = { type: 'authentication_error', message: `Upstream refuses ${quoted?.join(', ')}` };
    received += error.message;
    const body = JSON.stringify({ type: 'error', error });
    if (error.message.includes(SECRETS.typedKey))
      response.writeHead(401, { 'content-type': 'application/json' }).end(body);
    else
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`event: error\ndata: ${body}\n\n`);
  });
  const logged: string[] = [];
  page.on('console', (message) => logged.push(message.text()));
  const loopstep = await start(['--attach', 'api', '--upstream', upstream.origin], {
    ANTHROPIC_API_KEY: SECRETS.serverKey,
  });

  await bench.open(loopstep.url);
  await addBuiltIn(page, 'mcp_toolset');
  await page.getByLabel('Server URL').fill(MCP_URL);
  await page.getByLabel('authorization_token').fill(SECRETS.typedToken);
  await bench.chooseSource('Claude API');
  await bench.press('Step');
  await expect(bench.timeline).toContainText('Upstream refuses');
  await bench.chooseSource('Claude API', SECRETS.typedKey);
  await bench.press('Retry');
  await expect(bench.timeline.getByText('Upstream refuses')).toHaveCount(2);
  const exports = await everyExport(bench);

  const program = new Anthropic({ baseURL: loopstep.origin, apiKey: SECRETS.programKey, authToken: null });
  const answer = program.beta.messages.stream({
    model: 'claude-opus-5',
    max_tokens: 1000,
    messages: [{ role: 'user', content: 'From the program' }],
    mcp_servers: [{ type: 'url', name: 'docs', url: MCP_URL, authorization_token: SECRETS.programToken }],
  });
  await expect(answer.done()).rejects.toThrow('Upstream refuses');
  await expect(bench.timeline).toContainText('From the program');
  exports.push(...(await everyExport(bench)));
  await bench.saved();
  upstream.close();

  for (const secret of Object.values(SECRETS)) expect(received).toContain(secret);
  for (const kept of [...exports, await bench.everythingStored()]) {
    expect(kept).toContain(MCP_URL);
    expect(kept).not.toContain('planted');
  }
  expect(loopstep.output()).toContain(loopstep.url);
  expect(loopstep.output() + logged.join()).not.toContain('planted');
});

test('a double click takes one text off the list to redact', async ({ bench, page }) => {
  await bench.button('Share').click();
  for (const text of ['Nordpost', 'A-1042']) {
    await page.getByLabel('A text or a /pattern/').fill(text);
    await bench.button('Add').click();
  }
  await bench.button('Stop redacting Nordpost').dblclick();
  await expect(page.getByRole('list', { name: 'Texts and patterns' })).toHaveText('A-1042');
});

test('Share lists each match, takes a selected text, and writes none of them', async ({ bench, page }) => {
  await bench.openTrace(
    'trace.json',
    JSON.stringify([
      { role: 'user', content: 'Ask planted@example.com' },
      { role: 'assistant', content: [{ type: 'tool_use', id: 'toolu_1', name: 'env', input: {} }] },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: `KEY=${SECRETS.serverKey}` }],
      },
      { role: 'assistant', content: 'Ask **Mr Plantedson**.' },
      { role: 'user', content: `${'a'.repeat(60)}!` },
    ]),
  );
  await bench.timeline.locator('strong', { hasText: 'Mr Plantedson' }).selectText();
  await bench.button('Share').click();
  await bench.button('Add the selection: Mr Plantedson').click();
  await page.getByLabel('Email addresses').check();

  await page.getByLabel('A text or a /pattern/').fill('/(a+)+$/');
  await page.keyboard.press('Enter');
  await expect(bench.button('Download the HTML file')).toBeDisabled();
  await bench.button('Stop redacting /(a+)+$/').click();

  await expect(page.getByRole('row')).toHaveText([
    /^Value/,
    /^planted@example.comREDACTED_EMAIL_12(?=.*the title)(?=.*messages.0)/,
    /^sk-ant-dum…REDACTED_KEY_11messages.2$/,
    /^Mr PlantedsonREDACTED_11messages.3$/,
  ]);
  const saving = page.waitForEvent('download');
  const html = readFileSync(await bench.download('Download the HTML file'), 'utf8');
  expect((await saving).suggestedFilename()).toBe('Ask REDACTED_EMAIL_1.html');
  const file = readFileSync(await bench.download('Download the Loopstep file'), 'utf8');
  for (const shared of [
    html + String(gunzipSync(Buffer.from(dataInReport(html), 'base64'))),
    file,
    await unpackedLink(bench),
  ]) {
    expect(shared).toContain('KEY=REDACTED_KEY_1');
    expect(shared).not.toMatch(/planted/i);
  }
});
