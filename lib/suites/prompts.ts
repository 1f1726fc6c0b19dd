import Papa from 'papaparse';
import { titleOf } from '@/lib/conversation/title';
import type { JsonObject } from '@/lib/protocol/json';

const COLUMNS = ['prompt', 'name', 'tool', 'never', 'answer'];
/** A single column fits all three, and a spreadsheet does not quote the commas of one that is copied. */
const DELIMITERS = ['\t', ',', ';'];
/** In the `tool` column: the right choice is to call nothing. */
const NO_TOOL = 'none';

export interface PastedCases {
  readonly form: 'lines' | 'table';
  readonly cases: readonly JsonObject[];
  /** Columns that mean nothing here. */
  readonly ignored: readonly string[];
}

const headingOf = (cell: string): string => cell.trim().toLowerCase();

/** A prompt to a line, or CSV whose first row has a `prompt` column. Prompts hold commas, so only that row tells. */
export function casesFromPaste(text: string): PastedCases {
  const delimiter = DELIMITERS.find((delimiter) =>
    Papa.parse<string[]>(text, { delimiter, preview: 1, skipEmptyLines: 'greedy' })
      .data[0]?.map(headingOf)
      .includes('prompt'),
  );
  if (!delimiter) {
    const lines = text.split(/[\r\n]/).map((line) => line.trim());
    return { form: 'lines', cases: lines.filter(Boolean).map((prompt) => caseOf({ prompt })), ignored: [] };
  }
  const { data, errors, meta } = Papa.parse<Row>(text, {
    delimiter,
    header: true,
    skipEmptyLines: 'greedy',
    transformHeader: headingOf,
  });
  const error = errors.find(({ code }) => code !== 'TooFewFields');
  if (error?.code === 'TooManyFields') {
    throw new Error(
      `Row ${(error.row ?? 0) + 2} has more cells than there are columns. Put a cell that holds "${delimiter}" in double quotes.`,
    );
  }
  if (error) throw new Error(`The CSV cannot be read: ${error.message.toLowerCase()}.`);
  const empty = data.findIndex(({ prompt }) => !prompt?.trim());
  if (empty >= 0) throw new Error(`Row ${empty + 2} has no prompt.`);
  const ignored = (meta.fields ?? []).filter(
    (field) => !COLUMNS.includes(field) && data.some((row) => row[field]),
  );
  return { form: 'table', cases: data.map(caseOf), ignored };
}

type Row = Readonly<Partial<Record<string, string>>>;

const namesIn = (cell = ''): string[] => cell.split(/[\s,;|]+/).filter(Boolean);

function caseOf({ prompt = '', name, tool, never, answer }: Row): JsonObject {
  const tools = namesIn(tool);
  const expect = {
    ...(tools.length > 0 &&
      (tools.join() === NO_TOOL ? { calls: [], only: true } : { calls: tools.map((tool) => ({ tool })) })),
    ...(namesIn(never).length > 0 && { never: namesIn(never) }),
    ...(answer?.trim() && { answer: { contains: answer.trim() } }),
  };
  return {
    name: name?.trim() || titleOf({ content: prompt }) || 'Case',
    prompt,
    ...(Object.keys(expect).length > 0 && { expect }),
  };
}
