import { parser } from '@lezer/python';
import { asList, asObject, textOrJson, withFields, type Json } from '@/lib/protocol/json';
import { MAX_DEPTH, tooDeep } from '../limits';
import {
  attempt,
  CodeError,
  computed,
  Constants,
  integerOf,
  isSdkMethod,
  listInCode,
  objectInCode,
} from './language';
import type { Language, SdkCall } from './language';

type Tree = ReturnType<typeof parser.parse>;
type Node = Tree['topNode'];

const PUNCTUATION = new Set(['(', ')', '[', ']', '{', '}', ':', 'AssignOp', 'Comment', 'TypeDef']);
const OMITTED = /^(?:\w+\.)?(?:NOT_GIVEN|not_given|omit)$/;
/** Only its class says who speaks. */
const LANGCHAIN_MESSAGE = /^((?:Human|AI|System|Tool)Message(?:Chunk)?)\(/;
const STRING = /^([a-z]*)("""|'''|"|')(.*)\2$/is;
const ESCAPE = /\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})|([0-7]{1,3})|(.))/gs;
const ESCAPES: Readonly<Record<string, string>> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** A string, or else `<function f at 0x1>` or `<Role.USER: 'user'>`, which are printed but are not Python. */
const STRING_OR_OPAQUE =
  /'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|<[\w.]+(?:: ('[^'\n]*')| (?:[^<>\n]|<\w+>){1,300})>/g;

function unquote(literal: string): string {
  const [, prefix = '', , body = ''] = STRING.exec(literal) ?? [];
  const text = /f/i.test(prefix) ? body.replace(/([{}])\1/g, '$1') : body;
  if (/r/i.test(prefix)) return text;
  return text.replace(ESCAPE, (whole, hex?: string, octal?: string, letter: string = '') => {
    const point = hex ? parseInt(hex.slice(1), 16) : parseInt(octal ?? '', 8);
    return point <= 0x10ffff ? String.fromCodePoint(point) : (ESCAPES[letter] ?? whole);
  });
}

/** A node's children, in the groups that commas part. */
function itemsOf(node: Node): Node[][] {
  const items: Node[][] = [[]];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name === ',') items.push([]);
    else if (!PUNCTUATION.has(child.name)) items.at(-1)?.push(child);
  }
  return items.filter((item) => item.length > 0);
}

class Reader {
  readonly constants = new Constants();
  readonly tree: Tree;
  #depth = 0;

  constructor(readonly code: string) {
    this.tree = parser.parse(code);
    this.tree.iterate({
      enter({ type, from }) {
        if (type.isError) throw new CodeError('Unexpected token.', from);
      },
    });
  }

  text({ from, to }: Node): string {
    return this.code.slice(from, to);
  }

  value(node: Node): Json | undefined {
    if (this.#depth > MAX_DEPTH) throw tooDeep();
    this.#depth++;
    try {
      return this.#read(node);
    } finally {
      this.#depth--;
    }
  }

  /** The entries of a dict, or the keyword arguments of a call. */
  pairs<Value>(
    node: Node,
    read: (value: Node) => Value,
    written?: Map<string, string>,
  ): [string, Value | Json | undefined][] {
    return itemsOf(node).flatMap(([key, value, more]): [string, Value | Json | undefined][] => {
      if (!key || !value || more)
        throw computed(this.text(node.name === 'ArgList' ? (node.parent ?? node) : node), node.from);
      if (key.name === '**') return Object.entries(asObject(this.value(value)));
      const name = node.name === 'ArgList' ? this.text(key) : textOrJson(this.value(key));
      written?.set(name, this.text(value));
      return [[name, read(value)]];
    });
  }

  #read(node: Node): Json | undefined {
    const text = this.text(node);
    switch (node.name) {
      case 'None':
        return null;
      case 'Boolean':
        return text === 'True';
      case 'Number':
      case 'UnaryExpression': {
        const digits = text.replaceAll('_', '');
        if (Number.isFinite(Number(digits)))
          return /^-?\d+$/.test(digits) ? integerOf(digits) : Number(digits);
        break;
      }
      case 'String':
      case 'FormatString':
        if (!node.getChild('FormatReplacement')) return unquote(text);
        break;
      case 'ContinuedString':
        return itemsOf(node)
          .flat()
          .map((part) => this.value(part) as string)
          .join('');
      case 'VariableName':
      case 'MemberExpression':
        return OMITTED.test(text) ? undefined : this.constants.get(text, node.from);
      case 'DictionaryExpression':
        return objectInCode((written) => this.pairs(node, (value) => this.value(value), written));
      case 'ArrayExpression':
      case 'TupleExpression':
      case 'ParenthesizedExpression': {
        const values = listInCode(
          itemsOf(node).flatMap(([first = node, spread]): [Json, string?][] =>
            spread
              ? asList(this.value(spread)).map((item) => [item])
              : [[this.value(first) ?? null, this.text(first)]],
          ),
        );
        return node.name === 'ParenthesizedExpression' ? values[0] : values;
      }
      case 'CallExpression': {
        const args = node.getChild('ArgList');
        if (text.startsWith('datetime.')) return text;
        if (!args || !/^(?:(?:\w+\.)*[A-Z][\w[\]]*|dict)\(/.test(text)) break;
        // An SDK object prints its unset fields as None.
        const fields = objectInCode((written) =>
          this.pairs(args, (value) => this.value(value) ?? undefined, written),
        );
        const type = LANGCHAIN_MESSAGE.exec(text)?.[1];
        return type ? withFields(fields, { type }) : fields;
      }
      default:
    }
    throw computed(text, node.from);
  }
}

/** Literals, the `repr` of the SDK's objects, and calls of the SDK. */
export const python: Language = {
  literal(printed) {
    const code = printed.replace(STRING_OR_OPAQUE, (found, member?: string) =>
      found.startsWith('<') ? (member ?? 'omit').padEnd(found.length) : found,
    );
    const reader = new Reader(code);
    const { topNode } = reader.tree;
    return reader.value(topNode.firstChild?.firstChild ?? topNode) ?? null;
  },

  sdkCalls(code) {
    const reader = new Reader(code);
    const calls: SdkCall[] = [];
    reader.tree.iterate({
      enter() {},
      leave({ name, node }) {
        const [first, last] = [node.firstChild, node.lastChild];
        if (!first || !last) return;
        if (name === 'AssignStatement' && first.name === 'VariableName') {
          reader.constants.assign(reader.text(first), last.to - last.from, () => reader.value(last));
        } else if (name === 'MemberExpression' || name === 'UpdateStatement') {
          if (first.name === 'VariableName') reader.constants.forget(reader.text(first));
        } else if (name === 'CallExpression' && isSdkMethod(reader.code, first.to)) {
          const pairs = reader.pairs(last, (value) => attempt(() => reader.value(value)));
          calls.push({ offset: node.from, args: pairs });
        }
      },
    });
    return calls;
  },
};
