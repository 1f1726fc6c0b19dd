import { useState, type ReactNode } from 'react';
import { formatCount, plural } from '@/components/ui/format';
import { Note } from '@/components/ui/Note';
import type { ListedMatch, Preview } from '@/lib/redaction/preview';

const NAMES_SHOWN = 8;
const ROWS_AT_ONCE = 100;

const listed = (names: readonly string[]): string =>
  names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');

export function Contents({ preview }: { preview: Preview }): ReactNode {
  const { title, branches, messages, tools, notes, hasMocks, hasState, unsearched } = preview;
  const rest = [
    'The system prompt',
    'the parameters',
    notes > 0 && plural(notes, 'note'),
    hasMocks && 'the mocks',
    hasState && "the sandbox's files and the mocks' state",
    'anything typed but not yet sent',
  ].filter((part) => part !== false);
  return (
    <>
      <Note title="Whoever gets it can read">
        <ul className="list-disc ps-5">
          <li>The title, "{title}"</li>
          <li>
            {plural(messages, 'message')}, on the {branches.length === 1 ? 'branch' : 'branches'}{' '}
            {listed(branches)}
          </li>
          {tools.length > 0 && <li>{`${plural(tools.length, 'tool')}: ${listed(tools)}`}</li>}
          <li>{new Intl.ListFormat('en-GB').format(rest)}</li>
        </ul>
      </Note>
      {unsearched > 0 && (
        <Note tone="warn">
          Loopstep cannot search what an image or a PDF shows, and {formatCount(unsearched)} of them will be
          shared.
        </Note>
      )}
    </>
  );
}

/** By the stored field that holds a value. Any other is shown by its own name. */
const PLACES: Readonly<Record<string, string>> = {
  title: 'the title',
  params: 'the system prompt or parameters',
  tools: 'a tool',
  source: 'a mock',
  draft: 'an editor’s draft',
  prompt: 'a typed prompt',
  reply: 'a written turn',
  answers: 'a pending result',
  changes: 'files or state',
  edits: 'files or state',
  sse: 'a raw stream',
  failure: 'a failure',
  exchanges: 'a response’s details',
  nodes: 'a message’s details',
  setups: 'a set-up',
  branches: 'a branch',
  notes: 'a note',
  breakpoints: 'a breakpoint',
  simulation: 'the simulator’s script',
  imported: 'the import’s notes',
};

function whereOf({ places, morePlaces }: ListedMatch): string {
  const names = new Set(places.map((place) => PLACES[place] ?? place));
  return [...names].join(', ') + (morePlaces > 0 ? ` and ${formatCount(morePlaces)} more` : '');
}

export function Matches({ preview: { matches } }: { preview: Preview }): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (matches.length === 0) {
    return (
      <p className="text-muted">
        Nothing is redacted. Loopstep knows a key only by its look, or because you typed it as one, so check
        the messages and results for other secrets.
      </p>
    );
  }
  return (
    <>
      <table className="w-full table-fixed [&_:is(th,td)]:py-1 [&_:is(th,td)]:pe-3 [&_:is(th,td)]:align-top">
        <caption className="pb-1 text-start font-semibold">
          {plural(matches.length, 'value')} redacted
        </caption>
        <thead className="text-xs text-muted [&_th]:font-medium">
          <tr>
            <th className="text-start">Value</th>
            <th className="w-1/4 text-start">Becomes</th>
            <th className="w-14 text-end">Times</th>
            <th className="text-start">Where</th>
          </tr>
        </thead>
        <tbody className="wrap-anywhere">
          {matches.slice(0, shown).map((match, index) => (
            <tr key={index} className="border-t">
              <td className="font-mono">{match.value}</td>
              <td className={match.placeholder && 'font-mono'}>{match.placeholder ?? 'A crossed-out box'}</td>
              <td className="text-end tabular-nums">{formatCount(match.count)}</td>
              <td className="text-muted">{whereOf(match)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {matches.length > shown && (
        <button type="button" className="link text-xs" onClick={() => setShown(shown + 4 * ROWS_AT_ONCE)}>
          … {formatCount(matches.length - shown)} more
        </button>
      )}
    </>
  );
}
