import { MAX_DOCUMENT_BYTES, parseWithinLimits } from '@/lib/formats/limits';
import { asObject, isList } from '@/lib/protocol/json';
import { isNamedAsSuite } from '@/lib/util/file-name';

const START_BYTES = 1_000_000;

/** Whether a file is meant as a suite, be it sound or not: by its name, or by a list of `cases` at its top. */
export async function isSuite({ name, blob }: { name: string; blob: Blob }): Promise<boolean> {
  if (isNamedAsSuite(name)) return true;
  const start = await blob.slice(0, START_BYTES).text();
  if (!start.trimStart().startsWith('{')) return /\.ya?ml$/i.test(name) && /^cases:/m.test(start);
  if (blob.size > MAX_DOCUMENT_BYTES || !/"cases"\s*:\s*\[/.test(start)) return false;
  const { cases, messages } = asObject(parseWithinLimits(await blob.text()));
  return isList(cases) && messages === undefined;
}
