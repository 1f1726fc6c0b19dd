import { parse, parseExpressionAt, type AnyNode, type ObjectExpression, type Options } from 'acorn';
import { asList, asObject, textOrJson, type Json } from '@/lib/protocol/json';
import { tooDeep } from '../limits';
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

const OPTIONS: Options = { ecmaVersion: 'latest', sourceType: 'module', allowReturnOutsideFunction: true };
const ELIDED = new Set(['Array', 'Object']);

const elision = (what: string, offset: number): CodeError =>
  new CodeError(
    `Node printed \`${what}\` in place of part of the data, so that part is not in this text. ` +
      'Dump it whole with `console.log(JSON.stringify(request))`.',
    offset,
  );

/** Enough of TypeScript for a pasted call. Blanks keep every offset in place. */
const TYPE_SYNTAX =
  /:(?<=\b(?:const|let) \w+:) [\w.<>[\]]+(?= =)|(?<=["'`\]}]) (?:as|satisfies) [\w.<>[\]]+(?=[,;\s)])/g;

function parsed<Tree>(code: string, read: () => Tree): Tree {
  try {
    return read();
  } catch (error) {
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    if (error instanceof RangeError || message.includes('stack space')) throw tooDeep();
    const elided = /\.\.\. \d+ more (?:items?|characters?)/.exec(code.slice(Math.max(pos - 20, 0), pos + 40));
    throw elided ? elision(elided[0], pos) : new CodeError(`${message.replace(/ \(\d+:\d+\)$/, '')}.`, pos);
  }
}

class Reader {
  readonly constants = new Constants();

  constructor(readonly code: string) {}

  value(node: AnyNode): Json | undefined {
    switch (node.type) {
      case 'Literal':
        if (typeof node.value === 'number' && /^[1-9]\d*$/.test(node.raw ?? ''))
          return integerOf(node.raw ?? '');
        if (typeof node.value === 'bigint') return integerOf(String(node.value));
        if (!node.regex) return node.value as Json;
        break;
      case 'TemplateLiteral':
        if (node.expressions.length === 0) return node.quasis[0]?.value.cooked ?? '';
        break;
      case 'Identifier':
        return node.name === 'undefined' ? undefined : this.constants.get(node.name, node.start);
      case 'ObjectExpression':
        return objectInCode((written) => this.pairs(node, (value) => this.value(value), written));
      case 'ArrayExpression': {
        const [only] = node.elements;
        if (only?.type === 'Identifier' && ELIDED.has(only.name)) throw elision(`[${only.name}]`, node.start);
        return listInCode(
          node.elements.flatMap((item): [Json, string?][] => {
            if (!item) throw new CodeError('A list has two commas in a row.', node.start);
            return item.type === 'SpreadElement'
              ? asList(this.value(item.argument)).map((value) => [value])
              : [[this.value(item) ?? null, this.code.slice(item.start, item.end)]];
          }),
        );
      }
      case 'UnaryExpression': {
        const number = node.operator === '-' && this.value(node.argument);
        if (typeof number === 'number' || typeof number === 'bigint') return -number;
        break;
      }
      case 'BinaryExpression': {
        // Node prints a string of several lines as a sum, which can be longer than the stack is deep.
        const terms: (Json | undefined)[] = [];
        let rest: AnyNode = node;
        for (; rest.type === 'BinaryExpression' && rest.operator === '+'; rest = rest.left)
          terms.push(this.value(rest.right));
        if (
          rest !== node &&
          terms.push(this.value(rest)) &&
          terms.every((term) => typeof term === 'string')
        ) {
          return terms.reverse().join('');
        }
        break;
      }
      default:
    }
    throw computed(this.code.slice(node.start, node.end), node.start);
  }

  pairs<Value>(
    node: ObjectExpression,
    read: (value: AnyNode) => Value,
    written?: Map<string, string>,
  ): [string, Value | Json | undefined][] {
    return node.properties.flatMap((property): [string, Value | Json | undefined][] => {
      if (property.type === 'SpreadElement') return Object.entries(asObject(this.value(property.argument)));
      const { key } = property;
      const name = key.type === 'Identifier' && !property.computed ? key.name : textOrJson(this.value(key));
      written?.set(name, this.code.slice(property.value.start, property.value.end));
      return [[name, read(property.value)]];
    });
  }
}

/** In the order of the code. */
function* nodesUnder(root: AnyNode): Generator<AnyNode> {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    yield node;
    const children = Object.values(node)
      .flat()
      .filter((child: unknown): child is AnyNode => 'type' in asObject(child));
    for (const child of children.reverse()) pending.push(child);
  }
}

/** Also JSON with comments and trailing commas, and what Node's `inspect` prints. */
export const javascript: Language = {
  literal: (code) => new Reader(code).value(parsed(code, () => parseExpressionAt(code, 0, OPTIONS))) ?? null,

  sdkCalls(source) {
    const plain = attempt(() => parsed(source, () => parse(source, OPTIONS)));
    const code =
      plain instanceof CodeError ? source.replace(TYPE_SYNTAX, (type) => ' '.repeat(type.length)) : source;
    const reader = new Reader(code);
    const calls: SdkCall[] = [];
    for (const node of nodesUnder(
      plain instanceof CodeError ? parsed(code, () => parse(code, OPTIONS)) : plain,
    )) {
      if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.init) {
        const { init } = node;
        reader.constants.assign(node.id.name, init.end - init.start, () => reader.value(init));
      } else if (node.type === 'MemberExpression' || node.type === 'AssignmentExpression') {
        const target = node.type === 'MemberExpression' ? node.object : node.left;
        if (target.type === 'Identifier') reader.constants.forget(target.name);
      } else if (node.type === 'CallExpression' && isSdkMethod(code, node.callee.end) && node.arguments[0]) {
        const [params] = node.arguments;
        const pairs =
          params.type === 'ObjectExpression'
            ? reader.pairs(params, (value) => attempt(() => reader.value(value)))
            : Object.entries(asObject(reader.value(params)));
        calls.push({ offset: node.start, args: pairs });
      }
    }
    return calls;
  },
};
