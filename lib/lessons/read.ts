// Reads a lesson, and refuses one that could not mean what its author meant. `check.ts` goes on to play it.
import type { Path } from '@/lib/contract/path';
import { MB, Unreadable } from '@/lib/formats/limits';
import { readYaml } from '@/lib/formats/pasted/yaml';
import { isObject, textOrJson, type Json } from '@/lib/protocol/json';
import { hashOf } from '@/lib/simulator/hash';
import { lineOf } from '@/lib/suites/lines';
import { suggestion, type Mistake } from '@/lib/suites/mistakes';
import { misshapen } from '@/lib/suites/shape';
import { utf8Of } from '@/lib/util/utf8';
import type { Lesson, LessonFile, Words, WrittenStep } from './file';
import { mistakesIn } from './mistakes';
import { LESSON_SCHEMA } from './schema';

const MOST_CHARACTERS = MB;
const RULE = /^---+[ \t]*$/;
const DIVIDER = /^ {0,3}(-{3,}|\*{3,}|_{3,})[ \t]*$/;
const UNCLOSED = 'The front matter must end with a line of `---`, before the first heading.';
const HEADING = /^##[ \t]+(\S.*)/;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;

export async function textOfFile(blob: Blob): Promise<string> {
  const text = utf8Of(new Uint8Array(await blob.arrayBuffer()));
  if (text === undefined) throw new Unreadable('It is not UTF-8 text. Save it again as UTF-8.');
  return text;
}

/** Throws `Unreadable`, with the line. */
export function readLesson(text: string): Lesson {
  if (text.length > MOST_CHARACTERS) throw new Unreadable('A lesson may have 1 MB, and this one has more.');
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const { frontMatter, body, bodyLine } = partsOf(source);
  const refusal = ({ path, reason }: Mistake): Unreadable =>
    new Unreadable(reason, lineOf(frontMatter, path));

  const value = parse(frontMatter);
  const file = value as unknown as LessonFile;
  const mistake = misshapen(value, LESSON_SCHEMA, 'lesson') ?? mistakesIn(file).next().value;
  if (mistake) throw refusal(mistake);

  const [introduction, ...sections] = sectionsOf(body, bodyLine);
  const headings = sections.map(({ name }) => name);
  const steps = file.steps.map((step, index) => {
    const section = sections.find(({ name }) => isHeadingOf(step, name));
    // YAML reads the label `3` as a number.
    const choices = step.choices?.map((choice) => ({ ...choice, label: textOrJson(choice.label) }));
    if (section?.before.length)
      return {
        ...step,
        ...(choices && { choices }),
        ...wordsOf(section, index === 0 ? introduction.before : []),
      };
    if (section) throw new Unreadable('Nothing under this heading says what to do.', section.line);
    const { fenceLine } = sections.at(-1) ?? introduction;
    if (fenceLine)
      throw new Unreadable('This code block is never closed, so it hides the headings after it.', fenceLine);
    const reason = `The body has no heading \`## ${step.name}\` for this step.${suggestion(step.name, headings)}`;
    throw refusal({ path: ['steps', index, 'name'], reason });
  });
  for (const [index, { name, line }] of sections.entries()) {
    if (headings.indexOf(name) < index) throw new Unreadable(`The heading \`${name}\` comes twice.`, line);
    if (!steps.some((step) => isHeadingOf(step, name)))
      throw new Unreadable(`No step is named \`${name}\`. For a heading within a step, use \`###\`.`, line);
  }
  return { ...file, source, lang: file.lang ?? 'en', steps };
}

/** An editor may put a no-break space before a French `?`, or write an accent as two characters. */
const asRead = (name: string): string => name.normalize().replace(/\s+/g, ' ').replace(/ #+$/, '');

const isHeadingOf = (step: WrittenStep, heading: string): boolean => asRead(step.name) === asRead(heading);

/** What progress is stored under. A correction keeps it, and with other steps it is another lesson. */
export const idOf = ({ title, lang, steps }: Lesson): string =>
  `own-${hashOf([title, lang, steps.map(({ name }) => name)])}`;

/** The line of a key or an item of the front matter. */
export const lineIn = ({ source }: Lesson, path: Path): number => lineOf(partsOf(source).frontMatter, path);

/** YAML takes the end of `prompt: Order #1042` for a comment, and the lesson would play without it. */
export function textsCutShort({ source }: Lesson): Unreadable[] {
  const { frontMatter } = partsOf(source);
  const kept = textOrJson(parse(frontMatter));
  return frontMatter.split('\n').flatMap((line, index) => {
    const [, lost] = /^[^#]*[^#\s] +(#\d+)/.exec(line) ?? [];
    const reason = `YAML takes \`${lost}\` and what follows for a comment. Put quotes round the text.`;
    return lost && !kept.includes(lost) ? [new Unreadable(reason, index + 1)] : [];
  });
}

/** The front matter keeps its opening line, so that its lines are the file's. */
function partsOf(source: string): { frontMatter: string; body: string[]; bodyLine: number } {
  const lines = source.split('\n');
  const opens = lines.findIndex((line) => line.trim());
  if (!RULE.test(lines[opens] ?? ''))
    throw new Unreadable('A lesson begins with a line of `---`, and then its front matter.', 1);
  const closes = lines.findIndex((line, index) => index > opens && RULE.test(line));
  if (closes < 0) throw new Unreadable(UNCLOSED, opens + 1);
  const frontMatter = lines.slice(0, closes).with(opens, '---').join('\n');
  return { frontMatter, body: lines.slice(closes + 1), bodyLine: closes + 2 };
}

function parse(frontMatter: string): Json {
  try {
    const [value] = readYaml(frontMatter, { refusesRepeatedKeys: true });
    if (isObject(value)) return value;
  } catch (error) {
    if (!(error instanceof Unreadable) || !error.line) throw error;
    throw new Unreadable(
      error.reason + adviceAfter(frontMatter.split('\n').slice(0, error.line)),
      error.line,
    );
  }
  throw new Unreadable('The front matter must be a YAML mapping, with a `title` and `steps`.', 1);
}

/** The likely cause, where YAML stumbles at the last of these lines. It takes a heading for a comment. */
function adviceAfter(lines: readonly string[]): string {
  if (lines.some((line) => /^ *(-|[\w-]+:)?\u00A0/.test(line)))
    return ' A line up to here has a no-break space, as copied text may, where YAML needs a plain one.';
  if (/: (`|[^{['"].*: )/.test(lines.at(-1) ?? ''))
    return ' Put quotes round a text that starts with a backtick or holds a colon.';
  return lines.some((line) => HEADING.test(line)) ? ` ${UNCLOSED}` : '';
}

interface Section {
  readonly name: string;
  readonly line: number;
  /** The paragraphs on each side of its `---`. */
  readonly before: string[];
  after?: string[];
  /** Where a code block opens that has not been closed. */
  fenceLine?: number;
}

/** The first is whatever comes before any heading. */
function sectionsOf(lines: readonly string[], firstLine: number): [Section, ...Section[]] {
  let section: Section = { name: '', line: firstLine, before: [] };
  const sections: [Section, ...Section[]] = [section];
  let fence: string | undefined;
  let isInParagraph = false;
  for (const [index, line] of lines.entries()) {
    const name = fence ? undefined : HEADING.exec(line)?.[1]?.trim();
    if (name) sections.push((section = { name, line: firstLine + index, before: [] }));
    const divides = !fence && section.name !== '' && !section.after && DIVIDER.test(line);
    if (divides) section.after = [];
    const isText = !name && !divides && Boolean(fence ?? line.trim());
    const paragraphs = section.after ?? section.before;
    if (isText) paragraphs.push(isInParagraph ? `${paragraphs.pop()}\n${line}` : line);
    isInParagraph = isText;
    const mark = FENCE.exec(line)?.[1];
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    section.fenceLine = fence ? (section.fenceLine ?? firstLine + index) : undefined;
  }
  return sections;
}

function wordsOf({ before, after = [] }: Section, introduction: readonly string[]): Words {
  const text = [...introduction, ...before.slice(0, -1)].join('\n\n');
  return { text, ask: before.at(-1) ?? '', outcome: after.join('\n\n') };
}
