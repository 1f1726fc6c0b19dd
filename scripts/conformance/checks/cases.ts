import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkBody, isError } from '@/lib/contract/check';
import { dotted } from '@/lib/contract/path';
import { repair } from '@/lib/contract/repair';
import { parseJson, type Json } from '@/lib/protocol/json';
import type { Report } from '../check';
import { SHARED } from '../recordings';

interface Expected {
  readonly verdict: 'rejected' | 'accepted' | 'disputed';
  readonly at: readonly string[];
  readonly repairable: boolean;
}

const read = (...path: string[]): Json => parseJson(readFileSync(join(SHARED, 'cases', ...path), 'utf8'));

function faultIn(name: string, { verdict, at, repairable }: Expected): string | undefined {
  const report = checkBody(read('requests', name), 'file');
  const errors = report.findings.filter(isError).map(({ path }) => dotted(path));
  if (errors.length !== Number(verdict === 'rejected'))
    return `${verdict}, with errors at [${errors.join(', ')}]`;
  if (verdict === 'accepted') return undefined;
  const severity = verdict === 'rejected' ? 'error' : 'warning';
  const isPlaced = report.findings.some(
    (finding) => finding.severity === severity && at.includes(dotted(finding.path)),
  );
  if (!isPlaced) return `no ${severity} at a listed path`;
  return repairable && repair(report).report.findings.some(isError) ? 'not repaired' : undefined;
}

export default function checkCases(): Report {
  const cases = Object.entries(read('expected.json') as unknown as Record<string, Expected>);
  const faults = cases.flatMap(([name, expected]) => {
    const fault = faultIn(name, expected);
    return fault ? [`${name}: ${fault}`] : [];
  });
  const passed = cases.length - faults.length;
  return {
    lines: [
      `${passed} of ${cases.length} model-labelled cases get their verdict at a listed path, and are repaired where they can be`,
    ],
    faults,
  };
}
