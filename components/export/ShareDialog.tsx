import clsx from 'clsx';
import { Download, Plus, X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { CopyButton } from '@/components/ui/CopyButton';
import { Dialog } from '@/components/ui/Dialog';
import { download } from '@/components/ui/download';
import { Checkbox, Field } from '@/components/ui/Field';
import { formatCount } from '@/components/ui/format';
import { Note } from '@/components/ui/Note';
import { storiesIn } from '@/lib/conversation/story';
import { MAX_LINK_CHARACTERS } from '@/lib/formats/export/link';
import { messageOf } from '@/lib/protocol/failure';
import { editedOut } from '@/lib/redaction/edited-out';
import { nameOf, parseTerm, type Preset, type Term } from '@/lib/redaction/terms';
import { notifyError } from '@/lib/store/notices';
import { linkTo } from '@/lib/store/share';
import { useShareChoices } from '@/lib/store/share-choices';
import { useSharing, type Sharing } from '@/lib/store/sharing';
import { currentConversation } from '@/lib/store/workbench';
import { Contents, Matches } from './SharePreview';

const PRESETS: readonly [Preset, string][] = [
  ['emails', 'Email addresses'],
  ['paths', 'User names in home folders'],
  ['images', 'Images'],
];

const isSame = (a: Term, b: Term): boolean => a.kind === b.kind && nameOf(a) === nameOf(b);

function setTerm(term: Term, isWanted: boolean): void {
  useShareChoices.setState(({ terms }) => ({
    terms: [...terms.filter((other) => !isSame(other, term)), ...(isWanted ? [term] : [])],
  }));
}

export default function ShareDialog(): ReactNode {
  // A run may go on behind the dialog. What is listed is what is written.
  const [conversation] = useState(currentConversation);
  const { terms: chosen, selected } = useShareChoices();
  const [edited, setEdited] = useState(() => editedOut(conversation));
  const [allBranches, setAllBranches] = useState(false);
  const [typed, setTyped] = useState('');
  const terms = useMemo(
    () => [
      ...chosen,
      ...edited.filter((term) => !allBranches && !chosen.some((other) => isSame(other, term))),
    ],
    [chosen, edited, allBranches],
  );
  const sharing = useSharing(conversation, terms, allBranches);
  const { preview, failure, isReady } = sharing;
  const branches = storiesIn(conversation).length;
  const has = (term: Term): boolean => terms.some((other) => isSame(other, term));
  const selection: Term = { kind: 'text', text: selected };
  return (
    <Dialog title="Share" wide>
      <div className="grid gap-x-6 gap-y-4 text-sm md:h-[46dvh] md:grid-cols-[17rem_minmax(0,1fr)]">
        <div className="-m-1 space-y-3 p-1 md:overflow-y-auto">
          <fieldset>
            <legend className="mb-1 font-semibold">Redact</legend>
            <Checkbox checked disabled onChange={() => {}}>
              What looks like a key, always
            </Checkbox>
            {PRESETS.map(([kind, label]) => (
              <Checkbox key={kind} checked={has({ kind })} onChange={(isOn) => setTerm({ kind }, isOn)}>
                {label}
              </Checkbox>
            ))}
          </fieldset>
          <TermField typed={typed} onType={setTyped} />
          {selected && !has(selection) && (
            <Button icon={Plus} className="max-w-full" onClick={() => setTerm(selection, true)}>
              <span className="truncate">Add the selection: {selected.slice(0, 80)}</span>
            </Button>
          )}
          <ul aria-label="Texts and patterns" className="space-y-1 empty:hidden">
            {terms.map(
              (term) =>
                'text' in term && (
                  <li
                    key={term.kind + term.text}
                    className="flex items-center gap-2 rounded-md bg-canvas ps-2"
                  >
                    <code className="min-w-0 flex-1 truncate font-mono">{term.text}</code>
                    {edited.includes(term) ? (
                      <span className="shrink-0 text-xs text-muted">edited out</span>
                    ) : (
                      isReady &&
                      preview?.unmatched.some((other) => isSame(other, term)) && (
                        <span className="shrink-0 text-xs text-warn">not found</span>
                      )
                    )}
                    <IconButton
                      label={`Stop redacting ${term.text.slice(0, 80)}`}
                      icon={X}
                      once
                      onClick={() => {
                        setTerm(term, false);
                        setEdited(edited.filter((other) => !isSame(other, term)));
                      }}
                    />
                  </li>
                ),
            )}
          </ul>
          {branches > 1 && (
            <fieldset>
              <legend className="mb-1 font-semibold">Branches</legend>
              <Checkbox checked={allBranches} onChange={setAllBranches}>
                Include all {formatCount(branches)} branches
              </Checkbox>
              <p className="text-xs text-muted">
                Otherwise only the current run is shared. An older branch still holds whatever you edited out.
              </p>
            </fieldset>
          )}
        </div>
        <div
          aria-busy={!isReady && !failure}
          className={clsx('space-y-3 md:overflow-y-auto', preview && !isReady && 'opacity-50')}
        >
          {failure && (
            <Note tone="danger" title="It cannot be shared like this">
              <p role="alert">{failure}</p>
            </Note>
          )}
          {preview && <Contents preview={preview} />}
          {preview && <Matches preview={preview} />}
          {!preview && !failure && <p className="text-muted">Searching the conversation…</p>}
        </div>
      </div>
      <Outputs {...sharing} isTyping={typed.trim() !== ''} />
    </Dialog>
  );
}

function TermField({ typed, onType }: { typed: string; onType: (text: string) => void }): ReactNode {
  const [refusal, setRefusal] = useState<string>();
  return (
    <form
      className="space-y-1"
      onSubmit={(event) => {
        event.preventDefault();
        try {
          setTerm(parseTerm(typed), true);
          onType('');
        } catch (error) {
          setRefusal(messageOf(error));
        }
      }}
    >
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-1.5">
        <Field label="A text or a /pattern/">
          <input
            className="field font-mono"
            autoComplete="off"
            spellCheck={false}
            value={typed}
            onChange={({ target }) => {
              onType(target.value);
              setRefusal(undefined);
            }}
          />
        </Field>
        <Button type="submit">Add</Button>
      </div>
      <p
        role={refusal && 'alert'}
        className={clsx('text-xs wrap-anywhere', refusal ? 'text-danger' : 'text-muted')}
      >
        {refusal ?? 'Or select a text in the timeline, and then press Share.'}
      </p>
    </form>
  );
}

/** Nothing is written until the list is of the present choices, and no text waits to be added. */
function Outputs({ preview, failure, isReady, write, isTyping }: Sharing & { isTyping: boolean }): ReactNode {
  const [isWriting, setWriting] = useState(false);
  const canWrite = isReady && !isTyping && !isWriting;
  const link = isReady && !isTyping && preview?.packedLink ? linkTo(preview.packedLink) : '';
  const save = (as: 'html' | 'file'): void => {
    setWriting(true);
    void write(as)
      .then((file) => download(file.name, file))
      .catch(notifyError)
      .finally(() => setWriting(false));
  };
  const status = (): string => {
    if (isTyping) return 'Add the text that you typed, or clear it, before you share.';
    if (!isReady) return failure ? 'Nothing can be written.' : 'Searching…';
    if (isWriting) return 'Writing…';
    return link
      ? `Nothing is uploaded. The HTML file opens in any browser, and the link wherever Loopstep is served at ${location.host}.`
      : `Too long for a link, which may have ${formatCount(MAX_LINK_CHARACTERS)} characters. The HTML file opens in any browser.`;
  };
  return (
    <div className="space-y-2 border-t pt-3">
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" icon={Download} disabled={!canWrite} once onClick={() => save('html')}>
          Download the HTML file
        </Button>
        <Button icon={Download} disabled={!canWrite} once onClick={() => save('file')}>
          Download the Loopstep file
        </Button>
        <div className="flex flex-1 basis-64 gap-2">
          <CopyButton small={false} disabled={!link} text={() => link}>
            Copy link
          </CopyButton>
          {link && (
            <input
              aria-label="Link"
              readOnly
              className="field font-mono"
              value={link}
              onFocus={({ target }) => target.select()}
            />
          )}
        </div>
      </div>
      <p role="status" className="text-xs text-muted">
        {status()}
      </p>
    </div>
  );
}
