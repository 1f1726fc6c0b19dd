import { basename } from 'node:path';
import { isError } from '@/lib/contract/check';
import { dotted } from '@/lib/contract/path';
import { SEVERITIES, type Finding, type Severity } from '@/lib/contract/rule';
import { isGap } from '@/lib/formats/partial';
import type { Trace } from '@/lib/formats/read';
import { stringifyJson } from '@/lib/protocol/json';
import { formatCount, plural } from '@/lib/util/count';
import type { Group } from '@/lib/util/group';
import { tellUnread } from './inputs';
import { print, report, tell } from './output';

/** Of each rule's warnings or advice in a conversation, how many are written out. Every error is. */
const SHOWN_PER_RULE = 5;
const FILES_PER_RULE = 10;
/** Of the traces with nothing new to report, how many get a line. */
const QUIET_TRACES_SHOWN = 10;

export interface Checked {
  readonly files: Group<string>;
  readonly trace: Trace;
  /** A list for each of the trace's conversations. */
  readonly findings: readonly Finding[][];
}

export interface Printer {
  checked(checked: Checked): void;
  /** `skipped` is for a file in a folder that is no trace, and `error` for any other that was not read. */
  unread(file: string, kind: 'error' | 'skipped', reason: string): void;
  end?(): void;
}

/** The file that has a finding's line. */
const fileOf = (files: Group<string>, finding: Finding): string =>
  files.find((name) => basename(name) === finding.file) ?? files[0];

export const JSON_LINES: Printer = {
  checked({ files, trace: { format, gaps, notes }, findings: lists }) {
    const [file, ...others] = files;
    for (const note of notes) tell(`${file}: ${note}`);
    const findings = lists.flatMap((list, conversation) =>
      list.map((finding) => {
        const { rule, severity, path, line, tool, message, cause, apiError, recorded, fix } = finding;
        return {
          rule,
          severity,
          path: dotted(path),
          line,
          file: finding.file && fileOf(files, finding),
          message,
          conversation,
          tool,
          cause,
          api_error: recorded ?? apiError,
          fixable: fix !== undefined,
        };
      }),
    );
    print(stringifyJson({ file, format, findings, ...(gaps.length > 0 && { error: gaps.join(' ') }) }));
    for (const other of others) print(stringifyJson({ file: other, part_of: file }));
  },
  unread: (file, kind, reason) => print(stringifyJson({ file, [kind]: reason })),
};

/** Traces of one program share their tools, and so their advice and their notes. Each is said once. */
export function textPrinter(level: Severity): Printer {
  const said = new Set<string>();
  const isNew = (text: string): boolean => !said.has(text) && Boolean(said.add(text));
  const tally = new Tally();
  const explained = new Set<string>();
  let repeats = 0;
  let quiet = 0;
  return {
    checked(checked) {
      const { files, trace, findings: lists } = checked;
      const { format, conversations, notes, gaps } = trace;
      const [file, ...others] = files;
      tally.add(checked);
      for (const note of notes) if (isGap(note) || isNew(note)) tell(`${file}: ${note}`);
      let isQuiet = gaps.length === 0;
      lists.forEach((all, index) => {
        const findings = all.filter(
          ({ severity, rule, tool = '', message }) =>
            severity !== 'advice' || isNew(`${rule} ${tool} ${message}`),
        );
        repeats += all.length - findings.length;
        if (findings.length === 0) return;
        isQuiet = false;
        const heading =
          conversations.length > 1 ? `${file}, conversation ${index}: ${conversations[index]?.title}` : file;
        report([heading, ...describeFindings(findings, (finding) => fileOf(files, finding), explained), '']);
      });
      if (isQuiet && ++quiet > QUIET_TRACES_SHOWN) return;
      const findings = lists.flat();
      const verdict =
        gaps.length === 0
          ? summarise(findings, level)
          : `only part was read, so there is no verdict.${findings.length > 0 ? ' What is listed may come of the missing part.' : ''}`;
      const company = others.length > 0 ? `, with ${plural(others.length, 'more file')}` : '';
      report([`${file} (${format}${company}): ${verdict}`]);
    },
    unread(file, kind, reason) {
      if (kind === 'error') tally.unread++;
      tellUnread(file, kind, reason);
    },
    end() {
      if (quiet > QUIET_TRACES_SHOWN)
        report([`Nothing new was found in ${plural(quiet - QUIET_TRACES_SHOWN, 'more trace')}.`]);
      if (tally.traces > 1) report(['', tally.sentence]);
      if (repeats > 0)
        report([
          `Advice that was given already is left out ${plural(repeats, 'time')}. --summary says which files have it.`,
        ]);
    },
  };
}

interface RuleCount {
  readonly rule: string;
  readonly severity: Severity;
  count: number;
  readonly files: Set<string>;
  /** That of the first finding. */
  readonly message: string;
}

class Tally {
  traces = 0;
  failed = 0;
  unread = 0;
  readonly #rules = new Map<string, RuleCount>();

  add({ files, trace, findings: lists }: Checked): void {
    const findings = lists.flat();
    this.traces++;
    if (trace.gaps.length > 0) this.unread++;
    else if (findings.some(isError)) this.failed++;
    for (const finding of findings) {
      const { rule, severity, message } = finding;
      const key = `${severity} ${rule}`;
      const counted = this.#rules.get(key) ?? { rule, severity, count: 0, files: new Set<string>(), message };
      this.#rules.set(key, counted);
      counted.count++;
      counted.files.add(fileOf(files, finding));
    }
  }

  /** The gravest first, and then the most widespread. */
  get rules(): RuleCount[] {
    const rank = ({ severity }: RuleCount): number => SEVERITIES.indexOf(severity);
    return [...this.#rules.values()].sort(
      (a, b) => rank(a) - rank(b) || b.files.size - a.files.size || b.count - a.count,
    );
  }

  get sentence(): string {
    const unread =
      this.unread > 0 ? ` ${plural(this.unread, 'file')} could not be read, or only in part.` : '';
    return `Checked ${plural(this.traces, 'trace')}: ${formatCount(this.failed)} with errors.${unread}`;
  }
}

/** Counts by rule, with the files that have each. */
export function summaryPrinter(asJson = false): Printer {
  const tally = new Tally();
  const describe = ({ rule, severity, count, files, message }: RuleCount): string[] => {
    const shown = severity === 'error' ? [...files] : [...files].slice(0, FILES_PER_RULE);
    const more = files.size - shown.length;
    return [
      `${severity}  ${rule}  ${formatCount(count)} in ${plural(files.size, 'file')}`,
      `  ${count > 1 ? 'The first: ' : ''}${message}`,
      ...shown.map((file) => `    ${file}`),
      ...(more > 0 ? [`    and ${formatCount(more)} more, which --json lists`] : []),
      '',
    ];
  };
  return {
    checked(checked) {
      tally.add(checked);
      for (const gap of checked.trace.gaps) tell(`${checked.files[0]}: ${gap}`);
    },
    unread(file, kind, reason) {
      if (kind === 'error') tally.unread++;
      tellUnread(file, kind, reason);
    },
    end() {
      if (!asJson) return report([...tally.rules.flatMap(describe), tally.sentence]);
      for (const { rule, severity, count, files } of tally.rules)
        print(stringifyJson({ rule, severity, count, files: [...files] }));
    },
  };
}

/** Errors first. A rule's cause is given once. */
export function describeFindings(
  findings: readonly Finding[],
  fileWith?: (finding: Finding) => string,
  explained = new Set<string>(),
): string[] {
  const seen = new Map<string, number>();
  return [...findings.filter(isError), ...findings.filter((finding) => !isError(finding))].flatMap(
    (finding) => {
      const { rule, severity, path, line, tool, message, cause, apiError, recorded } = finding;
      const count = (seen.get(rule) ?? 0) + 1;
      seen.set(rule, count);
      if (!isError(finding) && count > SHOWN_PER_RULE) {
        return count === SHOWN_PER_RULE + 1
          ? [`  More of ${rule} are left out here. --json lists them all.`]
          : [];
      }
      const needsCause = severity !== 'advice' && !explained.has(rule) && explained.add(rule);
      const details = [
        message,
        needsCause && `Likely cause: ${cause}`,
        recorded
          ? `The API answered: ${recorded}`
          : apiError && `The API ${isError(finding) ? 'would' : 'might'} answer: ${apiError}`,
      ];
      return [
        `  ${severity}  ${dotted(path)}${tool ? ` (${tool})` : ''}  ${rule}${fileWith ? `  ${fileWith(finding)}${line ? `:${line}` : ''}` : ''}`,
        ...details.flatMap((detail) => (detail ? `    ${detail}` : [])),
      ];
    },
  );
}

function summarise(findings: readonly Finding[], level: Severity): string {
  if (findings.length === 0)
    return { error: 'no errors.', warning: 'no errors or warnings.', advice: 'no problems.' }[level];
  const count = (severity: string): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const fixable = findings.filter((finding) => isError(finding) && finding.fix).length;
  const offer = fixable > 0 ? ` \`loopstep fix\` can mend ${plural(fixable, 'error')}.` : '';
  const counts = [
    plural(count('error'), 'error'),
    plural(count('warning'), 'warning'),
    `${count('advice')} advice`,
  ];
  return `${counts.slice(0, SEVERITIES.indexOf(level) + 1).join(', ')}.${offer}`;
}
