import { useEffect, useState } from 'react';
import { parsePasted } from '@/lib/formats/pasted/read';
import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';

/** What `read` makes of a pasted text, which may be JSON or code. Empty while the text is, or is still being read. */
export function usePasted<Value>(
  text: string,
  read: (pasted: Json) => Value,
): { value?: Value; error?: string } {
  const [outcome, setOutcome] = useState<{ text: string; value?: Value; error?: string }>();
  useEffect(() => {
    let isCurrent = true;
    void parsePasted(text)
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
