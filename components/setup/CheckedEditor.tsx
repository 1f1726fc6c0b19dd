import { useMemo, type ComponentProps, type ReactNode } from 'react';
import { CodeEditor } from '@/components/editor/CodeEditor';
import { FixButton, Said } from '@/components/problems/FindingDetails';
import { Button } from '@/components/ui/Button';
import { LongList } from '@/components/ui/LongList';
import { Note } from '@/components/ui/Note';
import type { Finding } from '@/lib/contract/rule';
import t from '@/lib/messages/en/setup';
import { showInProblems } from '@/lib/store/findings';
import { locator } from '@/lib/authoring/text';

const TONES = { error: 'danger', warning: 'warn', advice: 'plain' } as const;

interface CheckedEditorProps extends ComponentProps<typeof CodeEditor> {
  readonly findings: readonly Finding[];
  /** How many steps of a finding's path lead to the text's value. */
  readonly depth: number;
  /** Shown in place of the findings, which are about the last valid text. */
  readonly faultNote?: ReactNode;
}

/** A JSON editor with the checker's findings marked in it, and written out under it. */
export function CheckedEditor({ findings, depth, faultNote, ...editor }: CheckedEditorProps): ReactNode {
  const isValid = !faultNote;
  const markers = useMemo(() => {
    if (!isValid || findings.length === 0) return [];
    const locate = locator(editor.value);
    return findings.map((finding) => ({
      finding,
      severity: finding.severity,
      message: finding.message,
      ...locate(finding.path.slice(depth)),
    }));
  }, [findings, depth, editor.value, isValid]);

  return (
    <>
      <CodeEditor {...editor} markers={markers} />
      <div className="max-h-48 shrink-0 space-y-2 overflow-y-auto px-3 pt-1 pb-2">
        {faultNote}
        <LongList items={markers} limit={5}>
          {({ line, finding }, index) => (
            <Note key={index} tone={TONES[finding.severity]}>
              <div className="flex items-center gap-1">
                <p className="flex-1">
                  <b className="font-semibold">{t[`severity:${finding.severity}`]}</b> {t.line({ line })}
                </p>
                <Button small variant="quiet" onClick={() => showInProblems(finding)}>
                  {t.why}
                </Button>
                <FixButton finding={finding} />
              </div>
              <p>
                <Said text={finding.message} />
              </p>
            </Note>
          )}
        </LongList>
      </div>
    </>
  );
}
