import { BY_HAND } from '@/lib/conversation/result-source';
import { UNTITLED } from '@/lib/conversation/title';
import t from '@/lib/messages/en/labels';
import { STOPPED, type Failure } from '@/lib/protocol/failure';
import { RESULT_SOURCES, resultSourceLabel, type ResultSourceKind } from '@/lib/tools/kinds';

// The names that Loopstep gives by itself are codes: files hold them and commands take them, whatever the language.
// They are worded here. A name that the user chose is shown as it is.

/** Any other failure is in the words of the API, or of the program that met it. */
export const failureText = ({ message }: Failure): string =>
  message === STOPPED.message ? t.stopped : message;

export const titleLabel = (title: string): string => (title === UNTITLED ? t.untitled : title);

export function branchLabel(name: string): string {
  if (name === 'main') return t.mainBranch;
  return name
    .replace(/^branch (\d+)$/, (_, number: string) => t.numberedBranch({ number }))
    .replace(/^repaired(?=( \d+)?$)/, t.repairedBranch);
}

export function producerLabel(producer: string): string {
  if (producer === BY_HAND) return t.byYou;
  if (producer === RESULT_SOURCES.loop.producer) return t.byLoop;
  const [, signature, number] = /^(.*) · rule (\d+)$/.exec(producer) ?? [];
  if (signature && number) return `${producerLabel(signature)} · ${t.rule({ number })}`;
  const kinds = Object.keys(RESULT_SOURCES) as ResultSourceKind[];
  const kind = kinds.find((each) => RESULT_SOURCES[each].producer === producer);
  return kind ? resultSourceLabel(kind) : producer;
}
