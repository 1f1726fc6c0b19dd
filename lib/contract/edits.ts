import { textBlock } from '@/lib/protocol/blocks';
import { asObject, isList, keysOf, objectOf, writtenLike, type Json } from '@/lib/protocol/json';
import type { Path } from './path';

/** Every path refers to the body as it was before any edit, so edits never shift one another. */
export type Edit =
  | { readonly op: 'set'; readonly path: Path; readonly value: Json }
  | { readonly op: 'remove'; readonly path: Path }
  | { readonly op: 'rename'; readonly path: Path; readonly key: string }
  /** The values go before the item at `path`, or at the end where that is the list's length. */
  | { readonly op: 'insert'; readonly path: Path; readonly values: readonly Json[] };

export interface Fix {
  readonly title: string;
  readonly edits: readonly Edit[];
  /** The `anthropic-beta` header, where the fix changes it. */
  readonly betas?: readonly string[];
  /** What the fix loses. */
  readonly dropped?: readonly string[];
}

export const set = (path: Path, value: Json): Edit => ({ op: 'set', path, value });
export const remove = (path: Path): Edit => ({ op: 'remove', path });
export const rename = (path: Path, key: string): Edit => ({ op: 'rename', path, key });
export const insert = (path: Path, values: readonly Json[]): Edit => ({ op: 'insert', path, values });

interface EditNode {
  readonly children: Map<Path[number], EditNode>;
  readonly inserted: Json[];
  change?: Exclude<Edit, { op: 'insert' }>;
}

const newNode = (): EditNode => ({ children: new Map(), inserted: [] });

/** Fixes that do not overlap, applied in one pass. What they do not touch keeps its identity. */
export class Patch {
  readonly #root = newNode();
  betas: Fix['betas'];

  /** Takes the whole fix, or none of it where it overlaps one already taken. */
  add({ edits, betas }: Fix): boolean {
    if (edits.some((edit) => this.#overlaps(edit))) return false;
    this.betas = betas ?? this.betas;
    for (const edit of edits) {
      let node = this.#root;
      for (const step of edit.path) {
        const child = node.children.get(step) ?? newNode();
        node.children.set(step, child);
        node = child;
      }
      if (edit.op === 'insert') node.inserted.push(...edit.values);
      else node.change = edit;
    }
    return true;
  }

  applyTo(body: Json): Json {
    return apply(body, this.#root) ?? null;
  }

  #overlaps({ op, path }: Edit): boolean {
    let node: EditNode | undefined = this.#root;
    for (const step of path) {
      if (node.change) return true;
      node = node.children.get(step);
      if (!node) return false;
    }
    return op !== 'insert' && (node.change !== undefined || node.children.size > 0);
  }
}

function apply(value: Json | undefined, node: EditNode | undefined): Json | undefined {
  if (node?.change?.op === 'remove') return undefined;
  if (node?.change?.op === 'set') return node.change.value;
  if (!node || node.children.size === 0) return value;
  const [step] = node.children.keys();
  return typeof step === 'number' ? applyToList(value, node) : applyToObject(value, node);
}

function applyToList(value: Json | undefined, { children }: EditNode): Json {
  // Content given as a string is one text block, and becomes one when blocks join it.
  const items = isList(value) ? value : typeof value === 'string' && value ? [textBlock(value)] : [];
  return [...items, undefined].flatMap((item, index) => {
    const child = children.get(index);
    const edited = apply(item, child);
    return [...(child?.inserted ?? []), ...(edited === undefined ? [] : [edited])];
  });
}

function applyToObject(value: Json | undefined, { children }: EditNode): Json | undefined {
  const object = asObject(value);
  const keys = new Set([...keysOf(object), ...[...children.keys()].map(String)]);
  const fields = [...keys].map((key) => {
    const child = children.get(key);
    return [child?.change?.op === 'rename' ? child.change.key : key, apply(object[key], child)] as const;
  });
  const edited = writtenLike(object, objectOf(fields));
  // A message that has lost all its blocks goes with them: the API refuses an empty one.
  const isEmptied =
    'role' in edited && children.has('content') && isList(edited.content) && !edited.content.length;
  return isEmptied ? undefined : edited;
}
