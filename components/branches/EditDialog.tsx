import { Trash2 } from 'lucide-react';
import { useEffect, useId, useMemo, useRef, useState, type ReactNode } from 'react';
import { CodeEditor } from '@/components/editor/CodeEditor';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Checkbox } from '@/components/ui/Field';
import { onEnter } from '@/components/ui/keys';
import { Empty } from '@/components/ui/Note';
import { Tabs } from '@/components/ui/Tabs';
import { forkWithEdit } from '@/lib/conversation/edit';
import { historyOf } from '@/lib/conversation/history';
import { rowAt } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/branches';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, withFields, type Json } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { changeBranch } from '@/lib/store/activity';
import { run } from '@/lib/store/controls';
import { pathOf } from '@/lib/store/location';
import { closeSearch } from '@/lib/store/navigation';
import { closeDialog } from '@/lib/store/ui';
import { positionOf, useWorkbench } from '@/lib/store/workbench';
import { formsOf, withBlock } from './edit-forms';

/** A text area lays out all of its text, where the code editor lays out only the lines in view. */
const LONGEST_PLAIN_TEXT = 100_000;

interface Draft {
  readonly message: Json;
  readonly form?: string;
  /** What has been typed in the form since `message` was last brought up to date. */
  readonly text?: string;
}

/** By the message, then by block. Closing the dialog by accident loses nothing. */
const drafts = new WeakMap<PairedMessage, Map<number, Draft>>();

export default function EditDialog(): ReactNode {
  const [{ entry, block, later }] = useState(() => {
    const state = useWorkbench.getState();
    const { entries } = historyOf(state.conversation).pairing;
    const position = positionOf(state);
    return {
      entry: entries[position - 1],
      block: state.selection?.block ?? 0,
      later: entries.length - position,
    };
  });
  if (entry) return <Editor entry={entry} block={block} later={later} />;
  return (
    <Dialog title={t.edit}>
      <Empty>{t.noMessage}</Empty>
    </Dialog>
  );
}

function Editor({ entry, block, later }: { entry: PairedMessage; block: number; later: number }): ReactNode {
  const id = useId();
  const [draft, setDraft] = useState<Draft>(drafts.get(entry)?.get(block) ?? { message: entry.message });
  const [keepsLater, setKeepsLater] = useState(false);
  const [error, setError] = useState<string>();
  const forms = useMemo(() => formsOf(draft.message, block), [draft.message, block]);
  const form = forms.find(({ part }) => part === draft.form) ?? rowAt(forms, 0);
  const text = useMemo(() => draft.text ?? form.read(), [draft.text, form]);
  const blocks = blocksOf(draft.message);
  const edited = blocks[block];
  const frame = useRef<HTMLDivElement>(null);
  // The code editor begins as a text area too, and takes the focus over from it.
  useEffect(() => frame.current?.querySelector('textarea')?.focus(), []);

  const change = (next: Draft): void => {
    drafts.set(entry, (drafts.get(entry) ?? new Map<number, Draft>()).set(block, next));
    setDraft(next);
    setError(undefined);
  };
  /** Acts on the message as it is typed, or says why it cannot be read. */
  const withMessage = (act: (message: Json) => void): void => {
    try {
      act(draft.text === undefined ? draft.message : form.write(draft.text));
    } catch (cause) {
      setError(messageOf(cause));
    }
  };
  const save = (message: Json): void => {
    drafts.delete(entry);
    closeDialog();
    closeSearch();
    changeBranch((conversation) => forkWithEdit(conversation, { index: entry.index, message, keepsLater }));
  };
  const saveAndRun = (): void =>
    withMessage((message) => {
      save(message);
      void run();
    });
  const setFailed = (failed: boolean): void =>
    withMessage((message) => {
      const result = withFields(asObject(blocksOf(message)[block]), { is_error: failed || undefined });
      change({ form: form.part, message: withBlock(message, block, result) });
    });

  const type = (typed: string): void => change({ ...draft, text: typed });
  const field =
    form.isJson || text.length > LONGEST_PLAIN_TEXT ? (
      <CodeEditor
        id={`edit-${id}-${form.part}`}
        label={t[`part:${form.part}`]}
        className="max-h-[46dvh] min-h-48"
        value={text}
        onChange={type}
      />
    ) : (
      <textarea
        aria-label={t[`part:${form.part}`]}
        className="max-h-[46dvh] min-h-48 resize-none p-2.5 font-mono text-sm field-sizing-content"
        value={text}
        onChange={({ target }) => type(target.value)}
      />
    );
  return (
    <Dialog
      title={t.editPath({
        path: pathOf({ message: entry.index, block: edited === undefined ? undefined : block }),
      })}
    >
      <div
        ref={frame}
        className="overflow-hidden rounded-lg border"
        onKeyDownCapture={onEnter(saveAndRun, { modified: true })}
      >
        <Tabs
          label={t.whatToEdit}
          value={form.part}
          onChange={(part) => withMessage((message) => change({ message, form: part }))}
          tabs={forms.map(({ part }) => ({ id: part, label: t[`part:${part}`], content: field }))}
          actions={
            blocks.length > 1 && (
              <Button
                small
                variant="quiet"
                icon={Trash2}
                onClick={() => save(withBlock(draft.message, block, undefined))}
              >
                {t.removeBlock}
              </Button>
            )
          }
        />
      </div>
      {error && (
        <p role="alert" className="text-sm wrap-anywhere text-danger">
          {error}
        </p>
      )}
      <div className="flex flex-wrap gap-x-4">
        {isBlock(edited, 'tool_result') && !form.isJson && (
          <Checkbox checked={edited.is_error === true} onChange={setFailed}>
            <code>is_error</code>
          </Checkbox>
        )}
        {later > 0 && (
          <Checkbox checked={keepsLater} onChange={setKeepsLater}>
            {later === 1 ? t.keepOne : t.keepMany({ count: later })}
          </Checkbox>
        )}
      </div>
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="me-auto text-xs text-muted max-sm:w-full">{t.makesBranch}</p>
        <Button onClick={() => withMessage(save)}>{t.save}</Button>
        <Button variant="primary" shortcut="Mod+Enter" onClick={saveAndRun}>
          {t.saveAndRun}
        </Button>
      </div>
    </Dialog>
  );
}
