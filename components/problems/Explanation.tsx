import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { LessonLink } from '@/components/lessons/LessonLink';
import { Button, IconButton } from '@/components/ui/Button';
import { Sentence } from '@/components/ui/Note';
import { exampleBody } from '@/lib/contract/examples';
import { dotted } from '@/lib/contract/path';
import type { Rule } from '@/lib/contract/rule';
import t from '@/lib/messages/en/problems';
import { asList, isList, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import { showPath } from '@/lib/store/findings';
import { forgetError, useStandingError } from '@/lib/store/findings/explain';
import { openText } from '@/lib/store/import';
import { Labelled } from './FindingDetails';

/** A line for each message or tool, which is how such a list is best compared. */
function compactly(example: JsonObject): string {
  const lines = Object.entries(example).map(([key, value]) => {
    const items = asList(value).map((item) => `  ${stringifyJson(item)}`);
    return `"${key}": ${isList(value) ? `[\n${items.join(',\n')}\n]` : stringifyJson(value)}`;
  });
  return lines.join(',\n');
}

function RuleText({ rule }: { rule: Rule }): ReactNode {
  return (
    <>
      <Labelled label={t.theRule}>
        <Sentence>{rule.summary}</Sentence>
      </Labelled>
      <Labelled label={t.likelyCause}>
        <Sentence>{rule.cause}</Sentence>
      </Labelled>
    </>
  );
}

export function RuleExplanation({ rule }: { rule: Rule }): ReactNode {
  return (
    <div className="space-y-2 text-sm">
      <RuleText rule={rule} />
      <figure className="rounded-md border">
        <figcaption className="bg-canvas px-2 py-0.5 text-xs text-muted">{t.exampleCaption}</figcaption>
        <pre className="px-2 py-1 font-mono text-xs wrap-anywhere whitespace-pre-wrap">
          {compactly(rule.example)}
        </pre>
      </figure>
      {!process.env.LOOPSTEP_REPORT && (
        <div className="flex flex-wrap items-center gap-3">
          <Button small onClick={() => openText(stringifyJson(exampleBody(rule.example)))}>
            {t.openExample}
          </Button>
          <LessonLink topic={rule.id} />
        </div>
      )}
    </div>
  );
}

/** Above the findings: where the last error that was pasted points in this conversation. */
export function PastedError(): ReactNode {
  const explained = useStandingError();
  if (!explained?.target) return null;
  const { path, finding } = explained.target;
  const [rule] = explained.error.rules;
  return (
    <div role="status" className="flex items-start gap-2 border-b bg-selected py-1.5 ps-3 pe-1.5">
      <div className="min-w-0 flex-1 space-y-1.5 pt-0.5">
        <p className="wrap-anywhere">
          {t.errorIsAbout}{' '}
          <button type="button" className="link font-mono" onClick={() => showPath(path)}>
            {dotted(path)}
          </button>
          . {!finding && t.notFoundThere}
        </p>
        {!finding && rule && <RuleText rule={rule} />}
      </div>
      <IconButton label={t.forgetError} icon={X} onClick={forgetError} />
    </div>
  );
}
