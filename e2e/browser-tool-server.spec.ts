// The toolsets and their guard, through the built command's routes. Every address is one that the test made.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { BROWSER_PATH, OPEN_PAGE_PATH, ORIGINS_PATH } from '@/lib/local-api/remote-tools';
import { startLoopstep } from './support/server';
import { startStub } from './support/server-stub';

test.describe.configure({ mode: 'default' });

let loopstep, site, outside;
let pages = {};
let reachedOutside = [];

async function api(method, path, body, server = loopstep) {
  const headers = { [TOKEN_HEADER]: server.token };
  return (await fetch(server.origin + path, { method, headers, body: JSON.stringify(body) })).json();
}

const call = (toolset, member, input = {}, more = {}) =>
  api('POST', BROWSER_PATH, { conversation: 'one', toolset, member, input, ...more });

/** A call's text, behind "! " where it is an error. */
const said = (toolset) => async (member, input) => {
  const { content, isError } = await call(toolset, member, input);
  return (isError ? '! ' : '') + content.flatMap((block) => block.text ?? []).join('\n');
};
const browser = said('browser');
const computer = said('computer');

const at = (x, y) => ({ type: 'coordinate', x, y });
const find = async (query) => ({ type: 'ref', ref: /ref_\d+/.exec(await browser('find', { query }))[0] });
const sizeOf = ({ content }) =>
  [16, 20].map((at) => Buffer.from(content[0].source.data, 'base64').readUInt32BE(at));

async function open(html, others = {}) {
  pages = { '/': `<!doctype html>${html}`, ...others };
  expect(await browser('navigate', { url: site.origin })).toContain('HTTP 200');
}

test.beforeAll(async () => {
  loopstep = await startLoopstep();
  outside = await startStub((request, response) => {
    reachedOutside.push(request.url);
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end('Outside');
  });
  site = await startStub(({ url }, response) => {
    const to = new URL(url, site.origin).searchParams.get('to');
    if (to) response.writeHead(302, { location: to }).end();
    else
      response
        .writeHead(200, { 'content-type': url.endsWith('.js') ? 'text/javascript' : 'text/html' })
        .end(pages[url]);
  });
  await api('POST', ORIGINS_PATH, { origin: site.origin });
});

test.afterAll(async () => {
  site.close();
  outside.close();
  await loopstep.stop();
});

test('a form is filled in and sent, by reference', async () => {
  expect(await browser('navigate', { url: 'practice.test/order' })).toContain('Order a plant');
  const name = await find('the name field');
  await browser('form_input', { target: name, value: '<Ada>' });
  const plant = await find('plant dropdown');
  expect(await browser('form_input', { target: plant, value: 'Oak' })).toContain('options are: Fern, Cactus');
  await browser('form_input', { target: plant, value: 'Ivy' });
  await browser('form_input', { target: await find('gift wrap checkbox'), value: true });
  await browser('triple_click', { target: await find('quantity') });
  await browser('type', { text: '3' });
  expect(await browser('read_page', { filter: 'interactive' })).toContain(
    `textbox "Name" [${name.ref}]: <Ada>`,
  );
  expect(await browser('left_click', { target: await find('place order button') })).toMatch(
    / was at \(140, 424\)/,
  );
  expect(await browser('get_page_text')).toContain('3 × Ivy for <Ada>, gift wrapped');
  expect(await browser('hover', { target: name })).toContain('is not on this page');
  expect(await browser('navigate', { url: 'back' })).toContain('/order ');
});

test('the page is read as far as it is in view', async () => {
  await browser('navigate', { url: 'http://practice.test' });
  expect(await browser('read_page')).not.toContain('Ivy');
  expect(await browser('read_page', { filter: 'all' })).toContain('Ivy');
  expect(await browser('read_page', { depth: 1 })).toMatch(/^navigation.*\nmain.*$/);
  expect(await browser('read_page', { ref: (await find('navigation')).ref })).not.toContain('Fern');
  await browser('scroll_to', { target: await find('Ivy') });
  expect(await browser('read_page')).toContain('Ivy');
  await browser('scroll', { target: at(300, 300), scroll_direction: 'up', scroll_amount: 10 });
  await expect.poll(() => browser('read_page')).not.toContain('Ivy');
});

test('words are found in text without spaces, and keys type as on a keyboard', async () => {
  await open('<meta charset="utf-8"><label>名前<input></label><button>注文を送信する</button>');
  expect(await browser('find', { query: '送信ボタン' })).toMatch(/^button/);
  await browser('left_click', { target: await find('名前の入力欄') });
  await browser('key', { text: 'Shift_L+a b semicolon' });
  expect(await browser('read_page')).toContain(': Ab;');
});

test('tabs are reported in browser_state', async () => {
  await browser('navigate', { url: 'http://practice.test' });
  const popUp = (await call('browser', 'left_click', { target: await find('help link') })).content.at(-1);
  const [first, help] = popUp.tabs;
  expect(help).toMatchObject({ url: 'http://practice.test/help', active: true });
  expect(popUp.state_changes).toEqual([{ type: 'tab_opened', tab_id: help.tab_id }]);
  const [opened] = (await call('browser', 'new_tab')).content;
  expect(opened.tabs.map((tab) => tab.active)).toEqual([undefined, undefined, true]);
  await call('browser', 'switch_tab', first);
  for (const tab of opened.tabs.slice(1)) await call('browser', 'close_tab', tab);
  expect((await call('browser', 'list_tabs')).content).toEqual([
    { type: 'browser_state', tabs: [{ ...first, active: true }] },
  ]);
  expect(await browser('switch_tab', help)).toContain('There is no tab');
});

test('the pointer and the keys reach the page', async () => {
  await open(`<pre></pre><script>
    for (const type of ['mousedown', 'mouseup', 'dblclick', 'keydown']) addEventListener(type, (event) => {
      const what = event.key ?? [event.button, event.x, event.y];
      document.querySelector('pre').append(type + ' ' + what + (event.shiftKey ? ' shift' : '') + '\\n');
    });</script>`);
  await computer('right_click', { coordinate: [500, 20], text: 'shift' });
  await computer('left_click_drag', { start_coordinate: [600, 30], coordinate: [700, 40] });
  await computer('double_click');
  await computer('key', { text: 'ctrl+Page_Down Return', repeat: 2 });
  await browser('hold_key', { text: 'Left', duration: 0 });
  await browser('left_mouse_down', { target: at(800, 50) });
  await computer('left_mouse_up');
  expect(await computer('cursor_position')).toBe('X=800,Y=50');
  const log = (await browser('get_page_text')).replaceAll('\n', '; ');
  expect(log).toContain(
    'mousedown 2,500,20 shift; mouseup 2,500,20 shift; mousedown 0,600,30; mouseup 0,700,40',
  );
  expect(log).toContain(
    `dblclick 0,700,40; ${'keydown Control; keydown PageDown; keydown Enter; '.repeat(2)}`,
  );
  expect(log).toContain('keydown ArrowLeft; mousedown 0,800,50; mouseup 0,800,50');
});

test('pictures have the size of the screen, and a dialog does not block', async () => {
  await open(`<body onclick="alert('Hello')" style="height: 100vh">`);
  expect(await browser('left_click', { target: at(50, 50) })).toContain('"Hello" was dismissed');
  expect(sizeOf(await call('computer', 'zoom', { region: [0, 0, 256, 96] }))).toEqual([1024, 384]);
  expect(sizeOf(await call('browser', 'screenshot'))).toEqual([1024, 768]);
  const viewport = { width: 800, height: 600 };
  expect(sizeOf(await call('computer', 'screenshot', {}, { viewport }))).toEqual([800, 600]);
  expect(sizeOf(await call('computer', 'screenshot'))).toEqual([1024, 768]);
});

test('bad input is an error that names the cause', async () => {
  expect(await computer('left_click', { coordinate: [5000, 1] })).toContain('outside the screen');
  expect(await computer('key', { text: 'ctrl+Nope' })).toBe('! Unknown key: "Nope"');
  expect(await browser('wait', { duration: 31 })).toMatch(/^! duration: /);
  expect(await browser('left_click', {})).toMatch(/^! target: /);
  expect(await browser('javascript_exec', { text: '1' })).toMatch(/^! .*javascript_exec/);
  expect(await computer('fly')).toMatch(/^! .*fly/);
});

test('no file is reachable', async () => {
  const path = test.info().outputPath('page.html');
  writeFileSync(path, 'On disk');
  const file = pathToFileURL(path).href;
  await open(`<a href="${file}">Link</a>`);
  await browser('left_click', { target: await find('link') });
  expect(await browser('read_page')).not.toContain('On disk');
  for (const url of [file, ` ${file.toUpperCase()}`, `view-source:${file}`, `${site.origin}/?to=${file}`]) {
    expect(await browser('navigate', { url })).toMatch(/^! /);
  }
});

test("Loopstep's own address cannot be allowed or reached, however it is spelt", async () => {
  const { port } = new URL(loopstep.origin);
  for (const host of [
    '127.0.0.1',
    'localhost',
    'LOCALHOST.',
    'a.localhost',
    '127.1',
    '0x7f000001',
    '[::ffff:127.0.0.1]',
  ]) {
    const origin = `http://${host}:${port}`;
    expect((await api('POST', ORIGINS_PATH, { origin })).error.message).toContain('never reachable');
    expect(await browser('navigate', { url: `${site.origin}/?to=${origin}/api/session` })).toContain(
      'not an allowed origin',
    );
  }
});

test('nothing that a page does reaches another origin until it is allowed', async () => {
  const udp = createSocket('udp4').on('message', () => reachedOutside.push('udp'));
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  const to = outside.origin;
  const tryEverything = async () => {
    await open(
      `<script type="module">
      const ended = (target, ...types) => new Promise((done) => types.forEach((type) => target.addEventListener(type, done)));
      const element = (tag, src) => ended(document.body.appendChild(Object.assign(document.createElement(tag), { src })), 'load', 'error');
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
      peer.createDataChannel('');
      await peer.setLocalDescription();
      const popUp = open('${to}/pop-up');
      const registration = await navigator.serviceWorker.register('/service.js');
      await Promise.allSettled([
        fetch('${to}/fetch'), fetch('/?to=${to}/redirect'), element('img', '${to}/image'), element('iframe', '${to}/frame'),
        ended(new WebSocket('${to.replace('http', 'ws')}/socket'), 'close'), ended(new Worker('/worker.js'), 'message'),
        navigator.serviceWorker.ready,
      ]);
      await registration.unregister();
      setInterval(() => { try { popUp.document } catch { popUp.close(); document.title = 'Done' } }, 20);
      </script>`,
      {
        '/worker.js': `fetch('${to}/worker').finally(() => postMessage(0))`,
        '/service.js': `oninstall = (event) => event.waitUntil(fetch('${to}/service').catch(() => {}))`,
      },
    );
    await expect
      .poll(async () => (await call('browser', 'list_tabs')).content[0].tabs)
      .toMatchObject([{ title: 'Done' }]);
  };

  await tryEverything();
  expect(await browser('navigate', { url: to })).toContain('not an allowed origin');
  expect(reachedOutside).toEqual([]);

  // The same page, allowed: this shows that each attempt was a real one.
  await api('POST', ORIGINS_PATH, { origin: `${to}/any/path` });
  await tryEverything();
  const paths = ['fetch', 'redirect', 'image', 'frame', 'socket', 'worker', 'service', 'pop-up'];
  expect(reachedOutside).toEqual(expect.arrayContaining(paths.map((path) => `/${path}`)));

  expect((await api('DELETE', ORIGINS_PATH, { origin: to })).allowed).toEqual([site.origin]);
  reachedOutside = [];
  expect(await browser('navigate', { url: `${site.origin}/?to=${to}` })).toContain('not an allowed origin');
  expect(reachedOutside).toEqual([]);
  udp.close();
});

test('an https origin is tunnelled to only once it is allowed, and is named until then', async () => {
  const firstBytes = [];
  const secure = createServer((socket) =>
    socket.once('data', ([byte]) => socket.destroy() && firstBytes.push(byte)),
  );
  await once(secure.listen(0, '127.0.0.1'), 'listening');
  const origin = `https://127.0.0.1:${secure.address().port}`;
  await open(`<script src="${origin}/app.js"></script>`);
  expect((await api('GET', ORIGINS_PATH)).refused).toContain(origin);
  const url = `${site.origin}/?to=${origin}`;
  expect(await browser('navigate', { url })).toContain(`${origin} is not an allowed origin`);
  expect(firstBytes).toEqual([]);

  expect((await api('POST', ORIGINS_PATH, { origin })).refused).not.toContain(origin);
  await browser('navigate', { url });
  const TLS_HANDSHAKE = 22;
  expect(firstBytes).toContain(TLS_HANDSHAKE);
  secure.close();
});

test('a closed Chromium leaves nothing to the next', async () => {
  await api('DELETE', BROWSER_PATH);
  await browser('navigate', { url: 'practice.test/orders' });
  expect(await browser('get_page_text')).toContain('No orders yet.');
});

test('a call that relied on a closed Chromium is told so, and not run', async () => {
  await api('DELETE', BROWSER_PATH);
  const type = () => call('computer', 'type', { text: 'Ada' }, { continues: true });
  expect(await type()).toEqual({ isError: true, content: expect.stringContaining('has been closed') });
  expect((await type()).isError).toBeUndefined();
});

test('the user opens a site for the computer tool, which has no address bar', async () => {
  const show = (url) => api('POST', OPEN_PAGE_PATH, { conversation: 'one', url });
  const own = await startStub((_request, response) => response.end('My own site'));
  await show(`${own.origin}/start`);
  expect(await browser('get_page_text')).toContain('My own site');
  own.close();
  expect((await show(own.origin)).error.message).toContain('could not be reached');
  expect((await show(loopstep.origin)).error.message).toContain("Loopstep's own");
});

test('without Chromium, the message says how to get it', async () => {
  const bare = await startLoopstep([], { LOOPSTEP_CHROMIUM: test.info().outputPath('none') });
  const body = { conversation: 'one', toolset: 'browser', member: 'screenshot', input: {} };
  const { error } = await api('POST', BROWSER_PATH, body, bare).finally(() => bare.stop());
  expect(error.message).toContain('playwright-core install chromium');
});
