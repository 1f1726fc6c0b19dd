import { create } from 'zustand';
import type { Rescue } from '@/lib/formats/rescue-account';
import type { Input } from '@/lib/formats/stream';
import { rescueInWorker } from '@/lib/platform/rescue-browser';
import { messageOf } from '@/lib/protocol/failure';
import { fileNameOf } from '@/lib/util/file-name';
import { sourceFiles } from '../import/state';
import { currentConversation } from '../workbench';

interface RescueState {
  /** The file that is being rescued, or was. */
  readonly name?: string;
  readonly rescue?: Rescue;
  readonly failure?: string;
}

export const useRescue = create<RescueState>(() => ({}));

/** Rescues a file, by default the one that the open conversation was read from, if this visit still has it. */
export function startRescue(input: Input | undefined = sourceFiles.get(currentConversation().id)): void {
  const begun = input ? { name: fileNameOf(input.name) } : {};
  useRescue.setState(begun, true);
  if (!input) return;
  const finish = (outcome: RescueState): void => {
    if (useRescue.getState() === begun) useRescue.setState(outcome);
  };
  rescueInWorker(input.blob).then(
    (rescue) => finish({ rescue }),
    (error: unknown) => finish({ failure: messageOf(error) }),
  );
}
