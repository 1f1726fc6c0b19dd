import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { LongList } from '@/components/ui/LongList';
import type { Finding } from '@/lib/contract/rule';
import t from '@/lib/messages/en/problems';
import { showInProblems } from '@/lib/store/findings';
import { FixButton, Said } from './FindingDetails';
import { SeverityIcon } from './SeverityIcon';

const TINTS = { error: 'bg-danger/8', warning: 'bg-warn/8', advice: 'bg-hover' };

/** Findings beside the thing that they are about. */
export default function InlineFindings({ findings }: { findings: readonly Finding[] }): ReactNode {
  return (
    <LongList items={findings} limit={5}>
      {(finding, index) => (
        <div
          key={index}
          data-finding={finding.rule}
          className={clsx(
            'mt-1.5 flex flex-wrap items-start gap-x-1.5 gap-y-1 rounded-md px-2 py-1.5 text-sm',
            TINTS[finding.severity],
          )}
        >
          <SeverityIcon severity={finding.severity} />
          <p className="min-w-0 flex-1 basis-48 wrap-anywhere">
            <Said text={finding.message} />
          </p>
          <div className="ms-auto flex gap-1.5">
            <Button small onClick={() => showInProblems(finding)}>
              {t.why}
            </Button>
            {!process.env.LOOPSTEP_REPORT && <FixButton finding={finding} />}
          </div>
        </div>
      )}
    </LongList>
  );
}
