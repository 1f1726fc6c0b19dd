import { depthsOf } from '@/lib/conversation/branch-tree';
import type { Conversation } from '@/lib/conversation/conversation';
import { renumbered } from '@/lib/conversation/renumber';
import { titledAfter, titleOf } from '@/lib/conversation/title';
import { rowAt, type Exchange } from '@/lib/conversation/tree';
import {
  asString,
  digitsAt,
  isList,
  isObject,
  keepDigits,
  keysOf,
  objectOf,
  stringifyJson,
  withFields,
  type Container,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { isSimulated, REDACTED_SIGNATURE } from '@/lib/protocol/simulated';
import { CONTENT, CONVERSATION, EVENT, type Form } from './forms';
import { redactStream } from './stream';
import type { Term } from './terms';
import { PLACEHOLDER_IMAGE, TextRedactor, type Match } from './text';

export interface Redaction {
  readonly conversation: Conversation;
  /** Each place is a message, as in `messages.3`, or the stored field that holds the value, such as `title` or `sse`. */
  readonly matches: readonly Match[];
  /** The terms that found nothing, which may be mistyped. */
  readonly unmatched: readonly Term[];
  /** How many images and PDFs stay, whose content nobody has looked at. */
  readonly unsearched: number;
}

/**
 * The conversation with a placeholder for each value that a term finds, wherever it lies, and always for what looks
 * like a key or is one of `ownKeys`. What holds no match stays the same object.
 */
export function redact(
  original: Conversation,
  wanted: readonly Term[],
  ownKeys: readonly string[] = [],
): Redaction {
  const { id, inFlight, ...saved } = original;
  const terms: Term[] = [{ kind: 'keys' }, ...wanted.filter(({ kind }) => kind !== 'keys')];
  let texts = new TextRedactor(terms, ownKeys);
  let redacted = walk(saved, texts, false);
  if (texts.matches.size > 0) {
    // A signature holds its thinking in full, encrypted, and fits only the history and set-up that it followed.
    const { messages, setups } = redacted.tree;
    texts = new TextRedactor(terms, ownKeys, texts);
    redacted = walk(saved, texts, messages !== saved.tree.messages || setups !== saved.tree.setups);
    // What is worked out from a tree is cached by its rows, and the original's must not be found by these.
    redacted = { ...redacted, tree: renumbered(redacted.tree, (_table, row) => row) };
  }
  const matches = [...texts.matches.values()];
  return {
    conversation: { ...redacted, id, title: titleFor(saved, redacted) },
    matches,
    unmatched: terms.filter((_, term) => term > 0 && !texts.fruitful.has(term)),
    unsearched: texts.unsearched.size,
  };
}

type Saved = Omit<Conversation, 'id'>;

/** A title that was made from a prompt may end in the middle of a value, so it is made again. */
function titleFor({ title, tree }: Saved, redacted: Saved): string {
  const source = titledAfter(title, tree.messages);
  const prompt = source && rowAt(redacted.tree.messages, source.index);
  if (!source || !prompt || prompt === tree.messages[source.index]) return redacted.title;
  return titleOf(prompt) + (redacted.title.endsWith(source.suffix) ? source.suffix : '');
}

/** The fields that name a place more exactly than the table that they are in. */
const PLACES = new Set([
  'sse',
  'failure',
  'changes',
  'edits',
  'answers',
  'prompt',
  'reply',
  'draft',
  'source',
  'tools',
  'params',
]);

function walk(conversation: Saved, texts: TextRedactor, unsigns: boolean): Saved {
  const { tree } = conversation;
  const depths = depthsOf(tree);
  const positions = new Map(tree.nodes.map(({ message }, node) => [message, rowAt(depths, node) - 1]));
  const cutTurns = new Set(tree.exchanges.filter(isCut).map(({ reply }) => tree.nodes[reply ?? -1]?.message));
  const signatures = unsigns ? new Map<Json, string>() : undefined;

  function visit(value: Json, form: Form, name: string, digits?: string): Json {
    if (typeof value === 'string') return form.keeps?.(value) ? value : texts.redact(value, name);
    if (typeof value === 'number' || typeof value === 'bigint') {
      if (form.keeps?.(value)) return value;
      const written = digits ?? String(value);
      const redacted = texts.redact(written);
      return redacted === written ? value : redacted;
    }
    if (isList(value)) return visitList(value, form.item ?? CONTENT, name);
    return isObject(value) ? visitObject(withoutOpaque(value, texts, signatures), form) : value;
  }

  // Nearly all of a conversation stays as it is, so nothing is copied before the first change.
  function visitList(list: readonly Json[], form: Form, name: string): Json {
    const { site } = texts;
    let items: Json[] | undefined;
    list.forEach((item, index) => {
      if (list === tree.messages)
        texts.site = { place: `messages.${positions.get(index) ?? index}`, mayBeCut: cutTurns.has(index) };
      if (list === (tree.exchanges as unknown))
        texts.site = { ...site, mayBeCut: isCut(rowAt(tree.exchanges, index)) };
      const redacted = visit(item, form, name, typeof item === 'number' ? digitsAt(list, index) : undefined);
      if (redacted !== item) (items ??= [...list])[index] = redacted;
    });
    texts.site = site;
    return items ? withDigitsOf(list, items) : list;
  }

  function visitObject(object: JsonObject, form: Form): Json {
    const { site } = texts;
    const isTables = object === (conversation as unknown) || object === (tree as unknown);
    const isOwn = form !== CONTENT && site.place !== 'sse' && !site.place.startsWith('messages.');
    const keys = keysOf(object);
    let fields: [string, Json | undefined][] | undefined;
    keys.forEach((key, index) => {
      const value = object[key];
      if (value === undefined) return;
      const isPlace = isTables || (isOwn && PLACES.has(key));
      texts.site = isPlace ? { ...site, place: key } : site;
      const name = form.keepsKey?.(key) ? key : texts.redact(key);
      // Headers and variables are often listed as pairs.
      const label = key === 'value' ? asString(object.name ?? object.key) : key;
      // A stream that came under the wrong content type is kept as the body of a failure.
      const isStream =
        key === 'sse'
          ? isPlace
          : key === 'body' && site.place === 'failure' && /^data:/m.test(asString(value));
      const digits = typeof value === 'number' ? digitsAt(object, key) : undefined;
      const redacted = isStream
        ? redactStream(asString(value), (event) => visit(event, EVENT, ''))
        : visit(value, form.field?.(key, value) ?? CONTENT, label, digits);
      if (name !== key || redacted !== value)
        (fields ??= keys.map((each) => [each, object[each]]))[index] = [name, redacted];
    });
    texts.site = site;
    return fields ? withDigitsOf(object, objectOf(fields)) : object;
  }

  return visit(conversation as unknown as Json, CONVERSATION, '') as unknown as Saved;
}

const isCut = ({ failure, fragments, response }: Exchange): boolean =>
  Boolean(failure ?? fragments) || response?.stop_reason === 'max_tokens';

/** Unlike `writtenLike`, this leaves behind the keys and digits that were redacted. */
function withDigitsOf<Copy extends Container>(original: Container, copy: Copy): Copy {
  for (const key of Object.keys(copy)) {
    const digits = digitsAt(original, key);
    if (digits) keepDigits(copy, key, digits);
  }
  return copy;
}

/** Replaces what cannot be read: an image, whether it is here or at an address, and encrypted thinking. */
function withoutOpaque(block: JsonObject, texts: TextRedactor, signatures?: Map<Json, string>): JsonObject {
  const { type, source } = block;
  if (
    type === 'image' &&
    isObject(source) &&
    texts.removesImage(asString(source.data ?? source.url) || stringifyJson(source))
  )
    return withFields(block, {
      source: { type: 'base64', media_type: 'image/png', data: PLACEHOLDER_IMAGE },
    });
  const field =
    type === 'redacted_thinking'
      ? 'data'
      : (type === 'thinking' || type === 'signature_delta') && 'signature';
  const signature = field && block[field];
  if (!signatures || !field || !signature || isSimulated(signature)) return block;
  // Two blocks with one signature would look like a duplicate.
  if (!signatures.has(signature)) signatures.set(signature, REDACTED_SIGNATURE + (signatures.size + 1));
  return withFields(block, { [field]: signatures.get(signature) });
}
