import type { JsonObject } from '@/lib/protocol/json';

export interface Marker {
  readonly offset: number;
  readonly length: number;
  readonly severity: 'error' | 'warning' | 'advice';
  readonly message: string;
}

export interface EditorProps {
  /** Names the document. Its cursor and undo stack are kept under this name while the page is open. */
  readonly id: string;
  readonly label: string;
  /** What comes back in answer to `onChange` may differ from what was typed: it shows once the focus leaves. */
  readonly value: string;
  readonly onChange: (text: string) => void;
  readonly language?: 'json' | 'yaml' | 'javascript';
  /** For completion, and in JSON for hover help and errors. A constant: each new one restarts JSON's worker. */
  readonly schema?: JsonObject;
  readonly markers?: readonly Marker[];
}

export const META_SCHEMA_ID = 'https://json-schema.org/draft/2020-12/schema';

/** The `schema` of a text that is itself a JSON Schema. */
export const ANY_JSON_SCHEMA: JsonObject = { $ref: META_SCHEMA_ID };

export const LINE_HEIGHT = 19;
export const PADDING = 8;
