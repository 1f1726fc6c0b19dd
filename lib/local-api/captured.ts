// A loop sends its whole history in every request. Captures wait and travel in parts, so that each is there once.
import { asObject, isList, parseJson, stringifyJson } from '@/lib/protocol/json';
import type { Capture, CaptureBatch, PackedCapture } from './attach';

export function packCapture<Part>(
  { request, outcome, ...rest }: Capture,
  partOf: (text: string) => Part,
): PackedCapture<Part> {
  const { messages } = request;
  const values = isList(messages) ? [outcome, { ...request, messages: [] }, ...messages] : [outcome, request];
  return { ...rest, parts: values.map((value) => partOf(stringifyJson(value))) };
}

/** A message that several of them hold is one object. */
export function unpackCaptures({ texts, captures }: CaptureBatch): Capture[] {
  const values = texts.map(parseJson);
  return captures.map(({ parts, ...rest }) => {
    const [outcome, params, ...messages] = parts.map((index) => values[index] ?? null);
    const request = { ...asObject(params), ...(messages.length > 0 && { messages }) };
    return { ...rest, request, outcome: asObject(outcome) };
  });
}
