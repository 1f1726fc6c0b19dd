import { useEffect, useState } from 'react';
import { create } from 'zustand';
import { pastedValues } from '@/lib/formats/pasted/values';
import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';

/** In memory only, since a pasted request may hold a key. */
const useTexts = create<Partial<Record<string, string>>>(() => ({}));

/** A dialog's text, which is still there when the dialog is opened again. */
export function useKeptText(dialog: string): [text: string, setText: (text: string) => void] {
  return [useTexts((texts) => texts[dialog] ?? ''), (text) => useTexts.setState({ [dialog]: text })];
}

/** What `read` makes of the values in a text, which may be JSON or code. Empty while the text is, or is still being read. */
export function usePasted<Value>(
  text: string,
  read: (values: readonly Json[]) => Value,
): { value?: Value; error?: string } {
  const [outcome, setOutcome] = useState<{ text: string; value?: Value; error?: string }>();
  useEffect(() => {
    let isCurrent = true;
    void pastedValues(text)
      .then(read)
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      )
      .then((news) => isCurrent && setOutcome({ text, ...news }));
    return () => {
      isCurrent = false;
    };
  }, [text, read]);
  return text.trim() && outcome?.text === text ? outcome : {};
}
