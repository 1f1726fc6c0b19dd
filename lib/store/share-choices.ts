import { create } from 'zustand';
import type { Term } from '@/lib/redaction/terms';
import { openDialog } from './ui';

interface ShareChoices {
  /** They last while the tab does, so that the user can leave to select another text. They are never saved. */
  readonly terms: readonly Term[];
  /** What was selected on the page when the dialog opened. */
  readonly selected: string;
}

export const useShareChoices = create<ShareChoices>(() => ({ terms: [], selected: '' }));

export function openShare(): void {
  useShareChoices.setState({ selected: String(getSelection() ?? '').trim() });
  openDialog('share');
}
