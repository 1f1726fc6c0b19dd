import { useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Diff } from '@/components/ui/Diff';
import { LongList } from '@/components/ui/LongList';
import { Note } from '@/components/ui/Note';
import { isError } from '@/lib/contract/check';
import { differences, type Difference } from '@/lib/contract/differences';
import { dotted } from '@/lib/contract/path';
import t from '@/lib/messages/en/problems';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { applyRepair, dismissRepair, useProposal, type Proposal } from '@/lib/store/findings/repair';
import { Lines, SHOWN_AT_FIRST } from './Lines';
import { RescueOffer } from './RescueOffer';

export default function RepairDialog(): ReactNode {
  const proposal = useProposal((state) => state.proposal);
  return proposal && <Preview proposal={proposal} />;
}

function Preview({ proposal }: { proposal: Proposal }): ReactNode {
  const { changes, report, caution } = proposal.repair;
  const changed = useMemo(() => differences(proposal.original.request, report.request), [proposal, report]);
  const dropped = changes.flatMap(({ fix }) => fix.dropped ?? []);
  const left = report.findings.filter(isError);
  return (
    <Dialog wide title={t.repairTitle({ count: changes.length })} onClose={dismissRepair}>
      <div className="flex flex-wrap items-start justify-between gap-3 text-sm">
        <div className="min-w-0 flex-1 basis-72 space-y-1">
          <Lines lines={changes.map(({ path, fix }) => `\`${dotted(path)}\`: ${fix.title}.`)} />
        </div>
        <Button data-autofocus variant="primary" onClick={() => applyRepair(proposal)}>
          {t.apply}
        </Button>
      </div>
      <RescueOffer />
      {dropped.length > 0 && (
        <Note tone="warn" title={t.dropped}>
          <Lines lines={dropped} />
        </Note>
      )}
      {caution && <Note tone="warn">{caution}</Note>}
      {left.length > 0 && (
        <Note tone="danger" title={t.errorsLeft({ count: left.length })}>
          <Lines lines={left.map(({ path, message }) => `\`${dotted(path)}\`: ${message}`)} />
        </Note>
      )}
      <LongList items={changed} limit={SHOWN_AT_FIRST}>
        {(difference) => <JsonDiff key={difference.label} {...difference} />}
      </LongList>
    </Dialog>
  );
}

const pretty = (values: readonly Json[]): string =>
  values.map((value) => `${stringifyJson(value, 2)}\n`).join('');

function JsonDiff({ label, before, after }: Difference): ReactNode {
  return <Diff heading={label} before={pretty(before)} after={pretty(after)} />;
}
