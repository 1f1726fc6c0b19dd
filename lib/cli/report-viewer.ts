import { readFile } from 'node:fs/promises';
import { VIEWER_FILE } from '@/lib/formats/report';

/** For `toHtml`. The path is the same from this file and from the bundled command. */
export function readViewer(): Promise<string> {
  return readFile(new URL(`../../out/${VIEWER_FILE}`, import.meta.url), 'utf8').catch((cause: unknown) => {
    throw new Error("The report's viewer has not been built. Run `npm run build`.", { cause });
  });
}
