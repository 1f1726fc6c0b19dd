// JavaScript's own engine cannot be stopped, and takes years over `^(\w+\s?)*$` and one ordinary sentence. RE2 has
// no lookahead, which Zod writes into every e-mail field. So this is a backtracking matcher that never tries the
// same thing twice, and counts its steps. What a single character or boundary means is still left to the engine.
import { RegExpParser, type AST } from '@eslint-community/regexpp';
import { Undecided, type Budget } from './budget';

/** Where groups and repetitions began and ended. Only a backreference can tell, so only then are they kept. */
type Marks = Readonly<Record<string, number | undefined>>;

/** A place in the pattern. It adds what may follow to the run's threads, the most preferred last. */
type State = (at: number, marks: Marks, run: Run) => void;

interface Run {
  readonly text: string;
  readonly budget: Budget;
  readonly threads: [State, at: number, Marks][];
  readonly tried: Map<State, Set<number | string>>;
}

const MATCHED: State = () => {};

export function parsePattern(source: string): AST.Pattern {
  try {
    return new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source, 0, source.length, { unicode: true });
  } catch {
    throw new Undecided(`\`${source.slice(0, 60)}\` is not a regular expression that JSON Schema allows`);
  }
}

/** Gives what `new RegExp(source, 'u').test` would. */
export function compilePattern(source: string): (text: string, budget: Budget) => boolean {
  const pattern = parsePattern(source);
  const start = statesOf(pattern);
  const isAnchored = pattern.alternatives.every(({ elements }) => elements[0]?.raw === '^');
  const anywhere: State = (at, marks, { text, threads }) => {
    const width = (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    if (at < text.length) threads.push([anywhere, at + width, marks]);
    threads.push([start, at, marks]);
  };
  return (text, budget) => search(isAnchored ? start : anywhere, 0, {}, text, budget) !== undefined;
}

function search(start: State, from: number, marks: Marks, text: string, budget: Budget): Marks | undefined {
  const run: Run = { text, budget, threads: [[start, from, marks]], tried: new Map() };
  for (let thread = run.threads.pop(); thread; thread = run.threads.pop()) {
    if (thread[0] === MATCHED) return thread[2];
    budget.spend();
    thread[0](thread[1], thread[2], run);
  }
  return undefined;
}

function statesOf(pattern: AST.Pattern): State {
  const hasBackreference = /\\[1-9k]/.test(pattern.raw.replaceAll('\\\\', ''));
  const engines = new Map<string, RegExp>();

  /** Paths meet here, and only the first to arrive goes on. What follows is built when it is first reached. */
  function junction(build: () => State[]): State {
    let options: State[] | undefined;
    const state: State = (at, marks, { threads, tried, budget }) => {
      const key = hasBackreference ? `${at} ${JSON.stringify(marks)}` : at;
      if (typeof key === 'string') budget.spend(key.length / 4);
      const known = tried.get(state) ?? new Set();
      if (known.has(key)) return;
      tried.set(state, known.add(key));
      for (const option of (options ??= build().reverse())) threads.push([option, at, marks]);
    };
    return state;
  }

  function marking(change: (at: number, marks: Marks) => Marks | undefined, next: State): State {
    if (!hasBackreference) return next;
    return (at, marks, { threads, budget }) => {
      budget.spend(Object.keys(marks).length);
      const changed = change(at, marks);
      if (changed) threads.push([next, at, changed]);
    };
  }

  function either(alternatives: readonly AST.Alternative[], next: State, back: boolean): State {
    const after = junction(() => [next]);
    return junction(() => alternatives.map(({ elements }) => sequence(elements, after, back)));
  }

  /** Built a state at a time, so that no more is built than the budget pays for. */
  function sequence(elements: readonly AST.Element[], next: State, back: boolean, index = 0): State {
    const node = elements[back ? elements.length - 1 - index : index];
    if (!node) return next;
    let state: State | undefined;
    return (at, marks, run) =>
      (state ??= element(node, sequence(elements, next, back, index + 1), back))(at, marks, run);
  }

  function repeat(node: AST.Quantifier, count: number, next: State, back: boolean): State {
    if (count >= node.max) return next;
    const isOptional = count >= node.min;
    const began = `${node.start}*`;
    const isInside = (key: string): boolean => parseInt(key) >= node.start && parseInt(key) < node.end;
    const state: State = junction(() => {
      const rest = isOptional && node.max === Infinity ? state : repeat(node, count + 1, next, back);
      // Each round forgets the groups of the last, and an optional round must move on.
      const end = marking(
        (at, marks) => (isOptional && marks[began] === at ? undefined : { ...marks, [began]: undefined }),
        rest,
      );
      const round = marking(
        (at, marks) => ({
          ...Object.fromEntries(Object.entries(marks).filter(([key]) => !isInside(key))),
          [began]: at,
        }),
        element(node.element, end, back),
      );
      return !isOptional ? [round] : node.greedy ? [round, next] : [next, round];
    });
    return state;
  }

  /** Inside a lookbehind, matching runs `back`wards. */
  function element(node: AST.Element, next: State, back: boolean): State {
    if (node.type === 'Group') return either(node.alternatives, next, back);
    if (node.type === 'Quantifier') return repeat(node, 0, next, back);
    if (node.type === 'CapturingGroup') {
      const edge = (side: string, then: State): State =>
        marking((at, marks) => ({ ...marks, [node.start + side]: at }), then);
      return edge('(', either(node.alternatives, edge(')', next), back));
    }
    if (node.type === 'Backreference') {
      const group = [node.resolved].flat()[0]?.start;
      return (at, marks, { text, threads, budget }) => {
        const [from, to] = [marks[`${group}(`], marks[`${group})`]];
        const held = from === undefined || to === undefined ? '' : text.substring(from, to);
        budget.spend(held.length / 16);
        if (back ? text.endsWith(held, at) : text.startsWith(held, at)) {
          threads.push([next, back ? at - held.length : at + held.length, marks]);
        }
      };
    }
    if (node.type === 'Assertion' && (node.kind === 'lookahead' || node.kind === 'lookbehind')) {
      const inner = either(node.alternatives, MATCHED, node.kind === 'lookbehind');
      return (at, marks, { text, threads, budget }) => {
        const found = search(inner, at, marks, text, budget);
        if (node.negate === !found) threads.push([next, at, found ?? marks]);
      };
    }
    const source = back ? `(?<=(${node.raw}))` : node.raw;
    const engine = engines.get(source) ?? new RegExp(source, 'uy');
    engines.set(source, engine);
    return (at, marks, { text, threads }) => {
      engine.lastIndex = at;
      if (back) {
        const passed = engine.exec(text)?.[1];
        if (passed !== undefined) threads.push([next, at - passed.length, marks]);
      } else if (engine.test(text)) threads.push([next, engine.lastIndex, marks]);
    };
  }

  return either(pattern.alternatives, MATCHED, false);
}
