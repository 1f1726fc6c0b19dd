import { useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { plural } from '@/components/ui/format';
import { Note, Sentence } from '@/components/ui/Note';
import { dotted } from '@/lib/contract/path';
import { showPath, useFindings } from '@/lib/store/findings';
import { objectionsTo, overrule, useOverruled } from '@/lib/store/findings/live';
import { proposeRepair } from '@/lib/store/findings/repair';
import { currentConversation } from '@/lib/store/workbench';

/** Shown while the model source is the real API. Until it is answered, Step and Run offer its repair in place of sending. */
export default function LiveNotice(): ReactNode {
  // A new report means that the request has changed, which typing a draft does not.
  const checked = useFindings((state) => state.report);
  const overruled = useOverruled();
  const report = useMemo(
    () => checked && overruled && objectionsTo(currentConversation()),
    [checked, overruled],
  );
  const [first, ...others] = report?.findings ?? [];
  if (!report || !first) return null;
  return (
    <Note tone="warn" title="The real API cannot take this request as it is" className="space-y-2">
      <p>
        <button type="button" className="link font-mono" onClick={() => showPath(first.path)}>
          {dotted(first.path)}
        </button>
        : <Sentence>{first.message}</Sentence>
        {others.length > 0 && ` ${plural(others.length, 'other place')} must change too.`}
      </p>
      <div className="flex flex-wrap items-center gap-2">
        <Button onClick={() => proposeRepair(report, report.findings)}>Mend it on a new branch…</Button>
        <Button onClick={() => overrule(report)}>Leave it as it is</Button>
      </div>
    </Note>
  );
}
