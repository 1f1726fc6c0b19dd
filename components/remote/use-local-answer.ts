import { useCallback, useEffect, useState } from 'react';
import { messageOf } from '@/lib/protocol/failure';
import type { JsonObject } from '@/lib/protocol/json';
import { askLocal } from '@/lib/store/ask-local';

interface LocalAnswer<Answer> {
  /** The last answer, which outlasts a later error. */
  readonly answer?: Answer;
  readonly error?: string;
  /** Resolves to whether it went well. */
  readonly ask: (method: string, body?: JsonObject) => Promise<boolean>;
}

/** What a route of the local server says, asked for on mounting, when `occasion` changes, and with `ask`. */
export function useLocalAnswer<Answer>(path: string, occasion?: unknown): LocalAnswer<Answer> {
  const [state, setState] = useState<Omit<LocalAnswer<Answer>, 'ask'>>({});
  const ask = useCallback(
    (method: string, body?: JsonObject): Promise<boolean> =>
      askLocal<Answer>(method, path, body).then(
        (answer) => {
          setState({ answer });
          return true;
        },
        (error: unknown) => {
          setState(({ answer }) => ({ answer, error: messageOf(error) }));
          return false;
        },
      ),
    [path],
  );
  useEffect(() => void ask('GET'), [ask, occasion]);
  return { ...state, ask };
}
