import { useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { plural } from '@/components/ui/format';
import { Note, Sentence } from '@/components/ui/Note';
import { checkForLive } from '@/lib/contract/live';
import { dotted } from '@/lib/contract/path';
import { showPath, useFindings } from '@/lib/store/findings';
import { proposeRepair } from '@/lib/store/findings/repair';
import { currentConversation } from '@/lib/store/workbench';

/** Shown while the model source is the real API. It blocks nothing. */
export default function LiveNotice(): ReactNode {
  // A new report means that the request has changed, which typing a draft does not.
  const checked = useFindings((state) => state.report);
  const report = useMemo(() => checked && checkForLive(currentConversation()), [checked]);
  const [first, ...others] = report?.findings ?? [];
  if (!report || !first) return null;
  return (
    <Note tone="warn" title="The real API cannot take all of this history back" className="space-y-2">
      <p>
        <button type="button" className="link font-mono" onClick={() => showPath(first.path)}>
          {dotted(first.path)}
        </button>
        : <Sentence>{first.message}</Sentence>
        {others.length > 0 && ` The same goes for ${plural(others.length, 'other place')}.`}
      </p>
      <div className="flex flex-wrap items-center gap-2">
        <Button onClick={() => proposeRepair(report, report.findings)}>Remove it on a new branch…</Button>
        <span className="text-muted">You can also send it as it is.</span>
      </div>
    </Note>
  );
}
