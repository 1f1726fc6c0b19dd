// Builds the viewer of the HTML report: one page that needs nothing else, with gaps for a title and the data.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import tailwind from '@tailwindcss/postcss';
import { build, type Plugin } from 'esbuild';
import postcss from 'postcss';
import { REPORT_MARK, VIEWER_FILE, VIEWER_GAPS } from '@/lib/formats/report';
import { noticesFor } from './notices';

/** It leaves 40 kB for a small trace, in a report of 500 kB. */
const BUDGET_BYTES = 460_000;
/** A report stores nothing and asks for nothing, and `process` does not exist in it. */
const BARRED = /\b(?:indexedDB|localStorage|sessionStorage|fetch\(|new Worker\(|process\.env\.\w+)/;

/**
 * None of our modules does anything by being imported. So once `LOOPSTEP_REPORT` has removed a control, all that
 * only it needed goes too: the loop, the SDK, the editors and the library.
 */
const withoutSideEffects: Plugin = {
  name: 'without-side-effects',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData || !importer || importer.includes('node_modules')) return undefined;
      const resolved = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: true });
      return { path: resolved.path, errors: resolved.errors, sideEffects: false };
    });
  },
};

const LAZY_VIEW = /\blazy(?:Screen)?\(\(\) => import\(('[^']+')\)\)/g;
const LAZY_MODULE = /(?<!typeof )\bimport\(('[^']+')\)/g;

/**
 * One file has nothing to load later. Left on demand, a view would wait out React's 300 ms for what has suspended,
 * and esbuild would wrap, and keep more of, all that it imports.
 */
const withoutLaziness: Plugin = {
  name: 'without-laziness',
  setup(bundler) {
    bundler.onLoad({ filter: /\.tsx?$/ }, ({ path }) => {
      const imports: string[] = [];
      const hoist = (clause: string, specifier: string): string => {
        const name = `Hoisted${imports.length}`;
        imports.push(`import ${clause}${name} from ${specifier};`);
        return name;
      };
      const source = readFileSync(path, 'utf8')
        .replace(LAZY_VIEW, (_, specifier: string) => hoist('', specifier))
        .replace(LAZY_MODULE, (_, specifier: string) => `Promise.resolve(${hoist('* as ', specifier)})`);
      return { contents: source + imports.join(''), loader: 'default' };
    });
  },
};

async function bundleScript(): Promise<{ script: string; sources: string[] }> {
  const { outputFiles, metafile } = await build({
    entryPoints: ['components/report/main.tsx'],
    define: { 'process.env.LOOPSTEP_REPORT': 'true', 'process.env.NODE_ENV': '"production"' },
    plugins: [withoutSideEffects, withoutLaziness],
    // For what is looked at on the way and then left out.
    loader: { '.css': 'empty', '.ttf': 'empty' },
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    minify: true,
    charset: 'utf8',
    legalComments: 'none',
    target: 'es2023',
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const sources = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
  const script = outputFiles[0]?.text ?? '';
  const [barred] = BARRED.exec(script) ?? [];
  if (barred) {
    const suspects = sources.filter((path) => readFileSync(path, 'utf8').includes(barred));
    throw new Error(
      `The report's viewer uses ${barred} (${suspects.join(', ')}). Put what leads there behind \`!process.env.LOOPSTEP_REPORT\`.`,
    );
  }
  return { script, sources };
}

/** The page's style sheet, for these sources alone. Without its fonts, it falls back on the system's. */
async function styleFor(sources: readonly string[]): Promise<string> {
  const from = 'app/globals.css';
  const scanned = sources
    .filter((path) => path.startsWith('components/'))
    .map((path) => `@source '../${path}';`);
  const sheet = readFileSync(from, 'utf8')
    .replace(/^@import '@fontsource.*/gm, '')
    .replace(/^@source .*/m, scanned.join('\n'));
  const { css } = await postcss([tailwind({ optimize: { minify: true } })]).process(sheet, { from });
  return css;
}

/** Five characters from `(` on for four bytes, with `~` for `<`. It is 28 kB shorter than base64 would be. */
function toBase85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes, Buffer.alloc(3)]);
  let text = '';
  for (let at = 0; at < bytes.length; at += 4) {
    const word = padded.readUInt32BE(at);
    for (let place = 4; place >= 0; place--)
      text += String.fromCharCode(40 + (Math.floor(word / 85 ** place) % 85));
  }
  return text.replaceAll('<', '~').replace(/.{1,960}/g, '$&\n');
}

/**
 * The policy's hashes also cover the elements that this adds, so the viewer can lie in the file gzipped. As a module,
 * its script is compiled in one task and run in another.
 */
const LOADER = `
const status = document.querySelector('#report p');
status.textContent = 'Opening the report…';
addEventListener('DOMContentLoaded', async () => {
  try {
    const viewer = document.getElementById('viewer');
    const text = viewer.textContent.replace(/\\s/g, '').replaceAll('~', '<');
    const words = new DataView(new ArrayBuffer(text.length / 5 * 4));
    for (let at = 0, word = 0; at < text.length; at++) {
      word = (at % 5 && word * 85) + text.charCodeAt(at) - 40;
      if (at % 5 === 4) words.setUint32((at - 4) / 5 * 4, word);
    }
    const packed = new Blob([words]).slice(0, Number(viewer.dataset.bytes));
    const parts = await new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).json();
    const add = (tag, more) =>
      document.head.appendChild(Object.assign(document.createElement(tag), { textContent: parts[tag] }, more));
    add('template');
    add('style');
    await new Promise((resolve) => setTimeout(resolve));
    add('script', { type: 'module' }).remove();
  } catch {
    status.textContent = 'This report could not be opened. Either it is damaged, or this browser is too old.';
  }
});
`;

const FIRST_STYLE =
  ':root{color-scheme:light dark}' +
  '#cover{max-width:36em;margin:15vh auto;padding:0 1em;font:16px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}' +
  '#cover h1{margin:0 0 .5em;font-size:1.25em;font-weight:600}';

const hashesOf = (...texts: string[]): string =>
  texts.map((text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`).join(' ');

/** The cover is plain HTML, not `noscript`, which a preview that strips or blocks scripts may not show. */
function pageOf(script: string, style: string, notices: string): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashesOf(LOADER, script)}`,
    `style-src ${hashesOf(FIRST_STYLE, style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  const packed = gzipSync(JSON.stringify({ template: notices, style, script }), { level: 9 });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
${REPORT_MARK}
<title>${VIEWER_GAPS.title} · Loopstep report</title>
<link rel="icon" href="data:image/svg+xml;base64,${readFileSync('app/icon.svg', 'base64')}">
<style>${FIRST_STYLE}</style>
</head>
<body>
<div id="report"><main id="cover">
<h1>${VIEWER_GAPS.title}</h1>
<p>This is a Loopstep report: a conversation with tool calls that you can step through. It needs scripts, which
are off here. Save the file and open it in a browser. It needs no network, and sends nothing.</p>
</main></div>
<script>${LOADER}</script>
<script type="application/gzip" id="viewer" data-bytes="${packed.length}">
${toBase85(packed)}</script>
${VIEWER_GAPS.data}
</body>
</html>
`;
}

const { script, sources } = await bundleScript();
const notices = noticesFor(
  [...sources, 'node_modules/tailwindcss/package.json'],
  `${readFileSync('LICENSE', 'utf8')}\nThe viewer includes the work of others, whose notices follow.`,
);
const page = pageOf(script, await styleFor(sources), notices);
const size = Buffer.byteLength(page);
if (size > BUDGET_BYTES)
  throw new Error(`The report's viewer has ${size} bytes, and may have ${BUDGET_BYTES}.`);
console.log(`The report's viewer has ${size} of its ${BUDGET_BYTES} bytes.`);

// `next dev` serves the one folder, and the local server and the command read the other.
for (const folder of ['public', 'out']) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, VIEWER_FILE), page);
}
