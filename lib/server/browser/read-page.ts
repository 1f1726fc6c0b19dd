import { clipped } from '@/lib/tools/clip';
import type { Tab } from './tab';

/** A node of Playwright's accessibility snapshot. Its other keys are states, such as `checked`. */
interface AriaNode {
  readonly role: string;
  readonly name?: string;
  readonly text?: string;
  readonly ref?: string;
  readonly cursor?: string;
  readonly box?: { x: number; y: number; width: number; height: number };
  readonly children?: readonly (AriaNode | string)[];
}

interface Row {
  readonly node: AriaNode;
  readonly depth: number;
  /** Text and options have no box of their own, and take their parent's. */
  readonly box: AriaNode['box'];
}

interface ReadOptions {
  readonly filter?: 'all' | 'interactive' | null;
  readonly depth?: number | null;
  readonly ref?: string | null;
}

const DEFAULT_DEPTH = 15;
const MAX_CHARACTERS = 50_000;
const MAX_FOUND = 20;
/** A frame that never loads holds a snapshot up for this long, and is then left out. */
const SNAPSHOT_LIMIT_MS = 5000;

/** The roles that can be acted on, with other words that a query may use for them. */
const CONTROLS = new Map(
  Object.entries({
    button: 'submit',
    checkbox: 'box',
    combobox: 'select dropdown menu field',
    link: '',
    listbox: 'select list',
    menuitem: 'menu item',
    option: '',
    radio: '',
    searchbox: 'search input field box bar',
    slider: 'range',
    spinbutton: 'number input field',
    switch: 'toggle',
    tab: '',
    textbox: 'text input field box',
  }),
);

const FILLER = new Set(['a', 'an', 'the', 'of', 'to', 'for', 'in', 'on', 'and', 'with', 'that']);
/** For scripts that put no spaces between words. */
const SEGMENTER = new Intl.Segmenter(undefined, { granularity: 'word' });

export async function readPage(tab: Tab, { filter, depth, ref }: ReadOptions): Promise<string> {
  const { width = 0, height = 0 } = tab.page.viewportSize() ?? {};
  const isInView = ({ box }: Row): boolean =>
    !box || (box.x < width && box.y < height && box.x + box.width >= 0 && box.y + box.height >= 0);

  let rows = await rowsOfPage(tab);
  if (ref) {
    const { ariaRef } = await tab.refs.find(ref);
    rows = rowsOf(rows.filter(({ node }) => node.ref === ariaRef).map(({ node }) => node));
  }
  const lines = rows
    .filter((row) => row.depth < (depth ?? DEFAULT_DEPTH) && (filter === 'all' || ref || isInView(row)))
    .filter(({ node }) => filter !== 'interactive' || isControl(node))
    .map((row) => '  '.repeat(filter === 'interactive' ? 0 : row.depth) + lineOf(tab, row.node));
  return clipped(lines.join('\n'), MAX_CHARACTERS);
}

/** Ranks the elements by the words that they share with the query. No model is involved. */
export async function findElements(tab: Tab, query: string): Promise<string> {
  const wanted = wordsOf(query).filter((word) => !FILLER.has(word));
  const found = (await rowsOfPage(tab)).flatMap(({ node }) => {
    const { role, ref, box, children, cursor, ...wording } = node;
    const said = wordsOf(Object.values(wording).join(' '));
    const kind = wordsOf(`${role} ${CONTROLS.get(role) ?? ''}`);
    const score = wanted.reduce(
      (sum, word) => sum + (said.includes(word) ? 2 : Number(kind.includes(word))),
      0,
    );
    return ref && score > 0 ? [{ node, score: score + (isControl(node) ? 0.5 : 0) }] : [];
  });
  const best = found.sort((a, b) => b.score - a.score).slice(0, MAX_FOUND);
  const lines = best.map(({ node }) => lineOf(tab, node));
  return clipped(lines.join('\n'), MAX_CHARACTERS) || 'No element has any of those words. Try read_page.';
}

export async function pageText({ page }: Tab): Promise<string> {
  return clipped(await page.locator(':root').innerText(), MAX_CHARACTERS);
}

/** Always the whole page: Playwright resolves a reference against its latest snapshot alone. */
async function rowsOfPage({ page }: Tab): Promise<Row[]> {
  return rowsOf(
    (await page.ariaSnapshotJSON({ mode: 'ai', boxes: true, timeout: SNAPSHOT_LIMIT_MS })) as AriaNode[],
  );
}

function rowsOf(nodes: AriaNode['children'] = [], depth = 0, parentBox?: AriaNode['box']): Row[] {
  return nodes.flatMap((child) => {
    const node = typeof child === 'string' ? { role: 'text', text: child } : child;
    const box = node.box?.width ? node.box : parentBox;
    const isWrapper = node.role === 'generic' && !node.name && !node.text && !node.cursor;
    if (isWrapper) return rowsOf(node.children, depth, box);
    return [{ node, depth, box }, ...rowsOf(node.children, depth + 1, box)];
  });
}

function lineOf(
  { refs }: Tab,
  { role, name, text, ref, box, children, cursor, ...states }: AriaNode,
): string {
  const parts = [
    role,
    name && JSON.stringify(name),
    ref && `[${refs.nameOf(ref)}]`,
    ...Object.entries<unknown>(states)
      .filter(([, value]) => value !== '')
      .map(([key, value]) => (value === true ? key : `${key}=${JSON.stringify(value)}`)),
  ];
  return parts.filter(Boolean).join(' ') + (text ? `: ${text}` : '');
}

const isControl = ({ role, cursor }: AriaNode): boolean => CONTROLS.has(role) || cursor === 'pointer';

function wordsOf(text: string): string[] {
  const runs = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return runs.flatMap((run) => Array.from(SEGMENTER.segment(run), ({ segment }) => segment));
}
