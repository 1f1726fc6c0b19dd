/** One line of a rescue's account. */
export interface Remark {
  /** Of the transcript, from 1. */
  readonly lines: readonly number[];
  readonly text: string;
  readonly dropped?: readonly string[];
}

export interface Rescue {
  /** The whole transcript. */
  readonly file: Blob;
  readonly changes: readonly Remark[];
  /** What may still keep the session from resuming. */
  readonly left: readonly Remark[];
  readonly notes: readonly string[];
}

/** `line 3: …`, or `lines 3, 4: …`. */
export function describeRemark({ lines, text }: Remark): string {
  return lines.length === 0 ? text : `${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}: ${text}`;
}
