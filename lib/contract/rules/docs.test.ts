import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { RULE_GROUPS } from '.';
import { OUTCOME_RULES } from './outcomes';

const PAGE = new URL('../../../docs/rules.md', import.meta.url).pathname;

const INTRODUCTION = `# Rules

Each rule is listed with the gravest level at which it reports; it warns instead where the verdict depends on
something unknown. [The checker](checker.md) explains the levels. This page is written from the rules' own files by
\`npx vitest run lib/contract/rules/docs.test.ts --update\`.`;

test('docs/rules.md has an entry for every rule', async () => {
  const sections = Object.entries({
    ...RULE_GROUPS,
    'Responses, and changes between requests': OUTCOME_RULES,
  }).flatMap(([title, rules]) => [
    `## ${title}`,
    ...rules.flatMap(({ id, severity, summary, cause }) => [
      `### ${id}`,
      `_${severity}._ ${summary}`,
      `Likely cause: ${cause}`,
    ]),
  ]);
  const page = await format([INTRODUCTION, ...sections].join('\n\n'), {
    ...(await resolveConfig(PAGE)),
    parser: 'markdown',
  });
  await expect(page).toMatchFileSnapshot(PAGE);
});
