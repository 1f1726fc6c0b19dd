import { useCallback, useEffect, useState } from 'react';
import { messageOf } from '@/lib/protocol/failure';
import type { JsonObject } from '@/lib/protocol/json';
import { askLocal } from '@/lib/store/ask-local';

interface LocalRoute<Body> {
  /** The last that came, which outlasts a later error. */
  readonly data?: Body;
  readonly error?: string;
  /** Resolves to whether it went well. */
  readonly ask: (method: string, body?: JsonObject) => Promise<boolean>;
}

/** What a route of the local server says, asked for on mounting, when `occasion` changes, and with `ask`. */
export function useLocalRoute<Body>(path: string, occasion?: unknown): LocalRoute<Body> {
  const [state, setState] = useState<Omit<LocalRoute<Body>, 'ask'>>({});
  const ask = useCallback(
    (method: string, body?: JsonObject): Promise<boolean> =>
      askLocal<Body>(method, path, body).then(
        (data) => {
          setState({ data });
          return true;
        },
        (error: unknown) => {
          setState(({ data }) => ({ data, error: messageOf(error) }));
          return false;
        },
      ),
    [path],
  );
  useEffect(() => void ask('GET'), [ask, occasion]);
  return { ...state, ask };
}
