import type { Input } from '@/lib/formats/stream';
import { byName } from '@/lib/util/file-name';

const isHidden = (name: string): boolean => name.startsWith('.');

/** From a picker or the clipboard. Of a folder, hidden files are passed over. */
export function inputsOf(files: FileList | null): Input[] {
  return [...(files ?? [])]
    .filter((file) => !file.webkitRelativePath.split('/').slice(1).some(isHidden))
    .map((file) => ({ name: file.webkitRelativePath || file.name, blob: file }))
    .toSorted(byName);
}

/** Must be called during the event, after which the browser empties `transfer`. */
export async function droppedInputs(transfer: DataTransfer): Promise<Input[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return inputsOf(transfer.files);
  return (await Promise.all(entries.map(filesUnder))).flat().toSorted(byName);
}

async function filesUnder(entry: FileSystemEntry): Promise<Input[]> {
  if (!entry.isDirectory) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readMore = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const children: FileSystemEntry[] = [];
  for (let more = await readMore(); more.length > 0; more = await readMore()) children.push(...more);
  return (await Promise.all(children.filter(({ name }) => !isHidden(name)).map(filesUnder))).flat();
}
