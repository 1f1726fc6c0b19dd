import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { LessonLink } from '@/components/lessons/LessonLink';
import { Button } from '@/components/ui/Button';
import { LongText } from '@/components/ui/LongText';
import { Sentence } from '@/components/ui/Note';
import type { Finding } from '@/lib/contract/rule';
import t from '@/lib/messages/en/problems';
import { showPath, useFindings } from '@/lib/store/findings';
import { proposeRepair } from '@/lib/store/findings/repair';

/** A sentence that may quote a trace, at any length. */
export function Said({ text }: { text: string }): ReactNode {
  return <LongText text={text}>{(shown) => <Sentence>{shown}</Sentence>}</LongText>;
}

export function FixButton({ finding }: { finding: Finding }): ReactNode {
  const report = useFindings((state) => state.report);
  return (
    report &&
    finding.fix && (
      <Button small icon={Wrench} onClick={() => proposeRepair(report, [finding])}>
        {t.fix}
      </Button>
    )
  );
}

export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <p className="wrap-anywhere">
      <span className="font-medium text-muted">{label}: </span>
      {children}
    </p>
  );
}

export function FindingDetails({ finding }: { finding: Finding }): ReactNode {
  const { rule, severity, path, cause, apiError, recorded } = finding;
  const refusal = recorded ?? apiError;
  const label = recorded ? t.apiAnswered : severity === 'error' ? t.apiWouldAnswer : t.apiMightAnswer;
  return (
    <div className="space-y-1.5 ps-8 pe-3 pb-2">
      <Labelled label={t.likelyCause}>
        <Sentence>{cause}</Sentence>
      </Labelled>
      {refusal ? (
        <Labelled label={label}>
          <samp className="font-mono text-xs">
            <LongText text={refusal} />
          </samp>
        </Labelled>
      ) : (
        severity === 'error' && <Labelled label={t.apiWouldAnswer}>{t.notOnRecord}</Labelled>
      )}
      <div className="flex flex-wrap items-center gap-2">
        {!process.env.LOOPSTEP_REPORT && <FixButton finding={finding} />}
        <Button small onClick={() => showPath(path)}>
          {t.show}
        </Button>
        {!process.env.LOOPSTEP_REPORT && <LessonLink topic={rule} />}
        <span className="ms-auto font-mono text-xs text-muted">{rule}</span>
      </div>
    </div>
  );
}
