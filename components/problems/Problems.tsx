import clsx from 'clsx';
import { Wrench, X } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { LongList } from '@/components/ui/LongList';
import { Empty, Sentence } from '@/components/ui/Note';
import { isFault } from '@/lib/contract/rebuilt';
import { dotted } from '@/lib/contract/path';
import { SEVERITIES, type Finding } from '@/lib/contract/rule';
import { isPartial } from '@/lib/formats/partial';
import t from '@/lib/messages/en/problems';
import { keyOf, selectPath, useFindings } from '@/lib/store/findings';
import { proposeRepair } from '@/lib/store/findings/repair';
import { foldPane, openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { PastedError } from './Explanation';
import { FindingDetails } from './FindingDetails';
import { RescueOffer } from './RescueOffer';
import { SeverityIcon } from './SeverityIcon';

const ROWS_AT_FIRST = 50;

export default function Problems(): ReactNode {
  const report = useFindings((state) => state.report);
  const unfolded = useFindings((state) => state.unfolded);
  const clean = useWorkbench(({ conversation }) =>
    isPartial(conversation)
      ? t.partlyRead
      : process.env.LOOPSTEP_REPORT
        ? 'The checker finds nothing wrong in this branch.'
        : t.nothingWrong,
  );
  const findings = useMemo(
    () => SEVERITIES.flatMap((level) => report?.findings.filter(({ severity }) => severity === level) ?? []),
    [report],
  );
  // One that was asked for from its block may lie far down a long list.
  const sought = findings.slice(ROWS_AT_FIRST).find((finding) => keyOf(finding) === unfolded);
  const rows = sought ? [sought, ...findings.filter((finding) => finding !== sought)] : findings;
  return (
    <section aria-label={t.problems} className="flex h-full flex-col text-sm">
      <div className="flex items-center gap-2 border-b py-1.5 ps-3 pe-1.5">
        <h2 className="me-auto font-semibold">{t.problems}</h2>
        {!process.env.LOOPSTEP_REPORT && (
          <Button small onClick={() => openDialog('explain')}>
            {t.explainError}
          </Button>
        )}
        {!process.env.LOOPSTEP_REPORT &&
          report &&
          findings.some((finding) => isFault(finding) && finding.fix) && (
            <Button small variant="primary" icon={Wrench} onClick={() => proposeRepair(report)}>
              {t.repairAll}
            </Button>
          )}
        <IconButton
          label={t.fold}
          icon={X}
          className="max-lg:hidden"
          onClick={() => foldPane('problems', true)}
        />
      </div>
      <PastedError />
      {!process.env.LOOPSTEP_REPORT && findings.some(isFault) && (
        <RescueOffer className="border-b px-3 py-1.5" />
      )}
      <div className="min-h-0 flex-1 overflow-y-auto [&>.link]:m-2">
        <LongList items={rows} limit={ROWS_AT_FIRST}>
          {(finding, index) => (
            <Row
              key={`${keyOf(finding)} ${index}`}
              finding={finding}
              isUnfolded={keyOf(finding) === unfolded}
            />
          )}
        </LongList>
        {findings.length === 0 && <Empty>{report ? clean : t.checking}</Empty>}
      </div>
    </section>
  );
}

function Row({ finding, isUnfolded }: { finding: Finding; isUnfolded: boolean }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isUnfolded) ref.current?.scrollIntoView({ block: 'nearest' });
  }, [isUnfolded]);
  const toggle = (): void => {
    useFindings.setState({ unfolded: isUnfolded ? undefined : keyOf(finding) });
    if (!isUnfolded) selectPath(finding.path);
  };
  return (
    <div ref={ref} className={clsx('border-b', isUnfolded && 'bg-canvas')}>
      <button
        type="button"
        aria-expanded={isUnfolded}
        className="flex w-full items-start gap-1.5 px-3 py-1.5 text-start -outline-offset-2 hover:bg-hover"
        onClick={toggle}
      >
        <SeverityIcon severity={finding.severity} />
        <span className={clsx('min-w-0 flex-1 wrap-anywhere', isUnfolded ? 'line-clamp-6' : 'line-clamp-2')}>
          <span className="me-2 font-mono text-xs text-muted">
            {dotted(finding.path)}
            {finding.tool && ` (${finding.tool})`}
          </span>{' '}
          <Sentence>{finding.message}</Sentence>
        </span>
      </button>
      {isUnfolded && <FindingDetails finding={finding} />}
    </div>
  );
}
