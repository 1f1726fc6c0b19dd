import { useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { leaveRepeat, useRepeats } from '@/lib/store/repeat';
import { useWorkbench } from '@/lib/store/workbench';
import { RepeatForm } from './RepeatForm';
import { RepeatResults } from './RepeatResults';

export default function RepeatDialog(): ReactNode {
  const id = useWorkbench((state) => state.conversation.id);
  const experiment = useRepeats((repeats) => repeats[id]);
  // The form stays until the next repeat has really begun, so a missing key loses nothing that was typed.
  const [superseded, setSuperseded] = useState<object>();
  const showsResults = experiment && experiment.plan !== superseded;
  return (
    <Dialog title="Repeat" wide={showsResults} onClose={leaveRepeat}>
      {showsResults ? (
        <RepeatResults experiment={experiment} onNew={() => setSuperseded(experiment.plan)} />
      ) : (
        <RepeatForm earlier={experiment?.plan} />
      )}
    </Dialog>
  );
}
