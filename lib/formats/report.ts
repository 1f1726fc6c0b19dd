import { sleep } from '@/lib/util/sleep';
import { fromBase64, isGzip, type Bytes } from './bytes';
import { Unreadable } from './limits';

// A report is an HTML page. One element of it holds a Loopstep file, as gzip in base64, and the rest is its viewer.

const REPORT_VERSION = 1;
export const REPORT_DATA_ID = 'loopstep-report';
export const REPORT_MARK = '<meta name="generator" content="Loopstep report">';

/** The built viewer is a whole page, with a gap for each of these. It lies among the page's own files. */
export const VIEWER_FILE = 'report-viewer.txt';
export const VIEWER_GAPS = { title: '{{title}}', data: '{{data}}' };

const DATA_TAG = new RegExp(`<script\\s[^<>]*\\bid="${REPORT_DATA_ID}"[^<>]*>`);
const CHARACTERS_PER_SLICE = 1_000_000;

export const damagedReport = (): Unreadable =>
  new Unreadable('This report is damaged, or was cut short on its way. Ask for it again.');

export const dataElementOf = (base64: string): string =>
  `<script type="application/gzip" id="${REPORT_DATA_ID}" data-version="${REPORT_VERSION}">\n${base64}</script>`;

/** The text of a report's data element. Undefined for any other page. */
export function dataInReport(html: string): string | undefined {
  const tag = DATA_TAG.exec(html);
  // A mail server may have cut the page short, or taken its scripts out.
  if (!tag && html.includes(REPORT_MARK)) throw damagedReport();
  if (!tag) return undefined;
  const version = Number(/\bdata-version="(\d+)"/.exec(tag[0])?.[1]);
  if (version > REPORT_VERSION) {
    throw new Unreadable(
      `This report has format version ${version}, and this Loopstep reads up to ${REPORT_VERSION}. Update Loopstep to open it.`,
    );
  }
  const start = tag.index + tag[0].length;
  const end = html.indexOf('</script>', start);
  if (version !== REPORT_VERSION || end < 0) throw damagedReport();
  return html.slice(start, end);
}

/** A few lines at a time, so that the viewer does not stall on a large one. */
export async function decodeData(base64: string): Promise<Blob> {
  const parts: Bytes[] = [];
  for (let start = 0, end = 0; start < base64.length; start = end) {
    if (start > 0) await sleep();
    end = base64.indexOf('\n', start + CHARACTERS_PER_SLICE) + 1 || base64.length;
    parts.push(fromBase64(base64.slice(start, end)));
  }
  if (!parts[0] || !isGzip(parts[0])) throw damagedReport();
  return new Blob(parts);
}
