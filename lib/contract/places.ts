import { enabledTools } from '@/lib/conversation/setup';
import { groupBy } from '@/lib/util/group';
import type { Report } from './check';
import type { Finding } from './rule';

export interface FindingsByPlace {
  readonly byMessage: ReadonlyMap<number, readonly Finding[]>;
  /** By a tool's key. A path's first two steps are `tools.N`, and the rest lies within the definition. */
  readonly byTool: ReadonlyMap<string, readonly Finding[]>;
  /** Those in the other parameters. */
  readonly inParams: readonly Finding[];
}

export function findingsByPlace(report: Report): FindingsByPlace {
  const tools = enabledTools(report.request.setup);
  const indexIn = (list: string, { path: [root, index] }: Finding): number | undefined =>
    root === list && typeof index === 'number' ? index : undefined;
  const { findings } = report;
  return {
    byMessage: groupBy(findings, (finding) => indexIn('messages', finding)),
    byTool: groupBy(findings, (finding) => tools[indexIn('tools', finding) ?? -1]?.key),
    inParams: findings.filter(
      (finding) => (indexIn('messages', finding) ?? indexIn('tools', finding)) === undefined,
    ),
  };
}
