import { VIEWER_FILE } from '@/lib/formats/report';

/** For `toHtml`. */
export async function fetchViewer(): Promise<string> {
  const response = await fetch(`${process.env.LOOPSTEP_BASE_PATH}/${VIEWER_FILE}`).catch(() => undefined);
  if (response?.ok) return response.text();
  throw new Error(
    "The report's viewer could not be fetched. If Loopstep's server has stopped, start it again on the same port.",
  );
}
