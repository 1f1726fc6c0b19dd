import { useMemo, useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import { resize } from '@/lib/store/suite/editing';
import { startSuite, type RunTerms } from '@/lib/store/suite/runs';
import type { Sheet } from '@/lib/store/suite/sheets';
import { repeatSuite } from '@/lib/suites/repeat';
import type { Cell } from '@/lib/suites/suite';
import { RunForm, type Size } from './RunForm';

export function RunDialog({ sheet, onClose }: { sheet: Sheet; onClose: () => void }): ReactNode {
  const { id, definition, reading, problem } = sheet;
  const file = reading?.opened?.file;
  const [size, setSize] = useState<Size>(
    definition.kind === 'repeat'
      ? definition.plan
      : { runs: file?.runs ?? 1, maxRequests: file?.max_requests ?? DEFAULT_REQUEST_LIMIT },
  );
  const { maxRequests } = size;
  const suite = useMemo(() => {
    if (!reading || problem) return `Mend the suite's text first. ${problem?.reason}`;
    if (definition.kind === 'repeat')
      return repeatSuite(definition.conversation, { ...definition.plan, maxRequests });
    const { suite } = reading.layout;
    const limitOf = (index: number): number => file?.cases[index]?.max_requests ?? maxRequests;
    return {
      ...suite,
      trialOf: (cell: Cell) => ({ ...suite.trialOf(cell), maxRequests: limitOf(cell.case) }),
    };
  }, [definition, reading, problem, file, maxRequests]);
  const start = async (terms: RunTerms): Promise<void> => {
    await resize(id, size);
    await startSuite(id, terms);
    onClose();
  };
  return (
    <Dialog title="Run the suite" onClose={onClose}>
      <RunForm kind={definition.kind} suite={suite} size={size} onSize={setSize} onStart={start} />
    </Dialog>
  );
}
