import { isError } from '@/lib/contract/check';
import { dotted } from '@/lib/contract/path';
import type { Finding } from '@/lib/contract/rule';
import { plural } from '@/lib/util/count';

/** Of each rule's warnings or advice, how many are written out. Every error is. */
const SHOWN_PER_RULE = 5;

/** Errors first. A rule's cause is given once. */
export function describeFindings(
  findings: readonly Finding[],
  fileOf?: (finding: Finding) => string,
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
      const details = [
        message,
        count === 1 && severity !== 'advice' && `Likely cause: ${cause}`,
        recorded
          ? `The API answered: ${recorded}`
          : apiError && `The API ${isError(finding) ? 'would' : 'might'} answer: ${apiError}`,
      ];
      return [
        `  ${severity}  ${dotted(path)}${tool ? ` (${tool})` : ''}  ${rule}${fileOf && line ? `  ${fileOf(finding)}:${line}` : ''}`,
        ...details.flatMap((detail) => (detail ? `    ${detail}` : [])),
      ];
    },
  );
}

export function summarise(findings: readonly Finding[]): string {
  if (findings.length === 0) return 'no problems.';
  const count = (severity: string): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const fixable = findings.filter((finding) => isError(finding) && finding.fix).length;
  const offer = fixable > 0 ? ` \`loopstep fix\` can mend ${plural(fixable, 'error')}.` : '';
  return `${plural(count('error'), 'error')}, ${plural(count('warning'), 'warning')}, ${count('advice')} advice.${offer}`;
}
