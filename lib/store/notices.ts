import { create } from 'zustand';
import t from '@/lib/messages/en/shell';
import { messageOf } from '@/lib/protocol/failure';
import { useUi } from './ui';

export interface Notice {
  readonly id: number;
  readonly text: string;
  readonly tone?: 'error';
  readonly action?: { readonly label: string; readonly run: () => void };
  /** Stays until it is dismissed, as errors do. */
  readonly lasting?: boolean;
  /** It takes the place of an earlier notice on the same topic. */
  readonly topic?: string;
  /** The dialog that was open when it came. */
  readonly dialog?: string;
}

const NOTICE_MS = 10_000;
const MOST_SHOWN = 3;

export const useNotices = create<readonly Notice[]>(() => []);

let nextId = 0;

export function notify(text: string, details: Omit<Notice, 'id' | 'text'> = {}): void {
  const id = nextId++;
  const others = useNotices.getState().filter(({ topic }) => !topic || topic !== details.topic);
  useNotices.setState(
    [...others, { id, text, dialog: useUi.getState().dialog, ...details }].slice(-MOST_SHOWN),
    true,
  );
  if (!details.lasting && details.tone !== 'error') setTimeout(() => dismiss(id), NOTICE_MS);
}

/** Much of the page is fetched on first use, and the bundler's own words for a failure name only a file. */
export function explain(error: unknown): string {
  if (!(error instanceof Error) || error.name !== 'ChunkLoadError') return messageOf(error);
  return t.notFetched;
}

export function notifyError(error: unknown): void {
  notify(explain(error), { tone: 'error' });
}

/** An error is about the last thing tried, so the next try clears it. */
export function dismissErrors(): void {
  useNotices.setState((notices) => notices.filter(({ tone }) => tone !== 'error'), true);
}

export function dismiss(id: number): void {
  useNotices.setState((notices) => notices.filter((notice) => notice.id !== id), true);
}
