// The Suite view's ways to add to a suite. Without a `sheet`, they begin one with the open conversation's set-up.
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { Field } from '@/components/ui/Field';
import { FileButton } from '@/components/ui/FileButton';
import { plural } from '@/components/ui/format';
import { Sentence } from '@/components/ui/Note';
import { nearestStories, storyOf } from '@/lib/conversation/story';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson, type JsonObject } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import { labelOf } from '@/lib/protocol/tools';
import { notifyError } from '@/lib/store/notices';
import { addCases, changeCase, editSuite } from '@/lib/store/suite/editing';
import type { Sheet } from '@/lib/store/suite/sheets';
import { currentConversation, useWorkbench } from '@/lib/store/workbench';
import { toYaml } from '@/lib/suites/edit';
import type { Case, Variant } from '@/lib/suites/file';
import { casesFromPaste, type PastedCases } from '@/lib/suites/prompts';
import { variantFrom, withVariant, writtenSetupOf } from '@/lib/suites/propose';
import type { OpenedSuite } from '@/lib/suites/read';
import { entriesOf } from '@/lib/suites/suite';
import { utf8Of } from '@/lib/util/utf8';
import { CaseForm } from './CaseForm';
import { Refusal, Submit } from './parts';

interface DialogProps {
  readonly sheet?: Sheet;
  readonly onClose: () => void;
}

export function toolNamesOf(opened: OpenedSuite | undefined, own?: Case): string[] {
  if (!opened) return [];
  return entriesOf(own?.tools ?? opened.file.tools, opened.loaded).map(({ definition }) =>
    labelOf(definition),
  );
}

/** Adds a case, or edits the one at `index`. */
export function CaseDialog({ sheet, index, onClose }: DialogProps & { index?: number }): ReactNode {
  const opened = sheet?.reading?.opened;
  const [original] = useState(opened?.file.cases[index ?? -1]);
  const save = async (edited: Case): Promise<void> => {
    if (!sheet || index === undefined) await addCases(sheet?.id, 'Added the case.', [edited]);
    else {
      await changeCase(sheet.id, index, 'Changed the case.', (old) => {
        if (!sameJson(old, original))
          throw new Error('The suite has changed since you began. Open the case again.');
        return edited;
      });
    }
    onClose();
  };
  return (
    <Dialog title={original ? 'Edit the case' : 'Add a case'} onClose={onClose}>
      <CaseForm
        original={original ?? {}}
        tools={
          opened ? toolNamesOf(opened, original) : writtenSetupOf(currentConversation()).tools.map(labelOf)
        }
        action="Save case"
        onSubmit={save}
      />
    </Dialog>
  );
}

export function PasteDialog({ sheet, onClose }: DialogProps): ReactNode {
  const [text, setText] = useState('');
  const settled = useDeferredValue(text);
  const pasted = useMemo((): PastedCases | string => {
    try {
      return casesFromPaste(settled);
    } catch (error) {
      return messageOf(error);
    }
  }, [settled]);
  const { cases = [], form, ignored = [] } = typeof pasted === 'string' ? {} : pasted;
  const count = plural(cases.length, 'case');
  const choose = async (file: File): Promise<void> => {
    const read = utf8Of(new Uint8Array(await file.arrayBuffer()));
    if (read === undefined)
      throw new Error(
        `${file.name} is not UTF-8 text. Save it as "CSV UTF-8", or copy its cells and paste them.`,
      );
    setText(read);
  };
  return (
    <Dialog title="Paste prompts" onClose={onClose}>
      <Field
        label="Prompts"
        hint={
          <Sentence>
            One to a line, or CSV whose first row names a `prompt` column, and if you like `name`, `tool`
            (what it should call, or `none`), `never` and `answer`.
          </Sentence>
        }
      >
        <textarea
          data-autofocus
          rows={10}
          wrap="off"
          className="field"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <div className="flex items-center gap-2">
        <FileButton small onFiles={([file]) => file && void choose(file).catch(notifyError)}>
          Choose a file
        </FileButton>
        <p role="status" className="text-sm wrap-anywhere text-muted">
          {cases.length > 0 && `${count}, read as ${form === 'table' ? 'a table' : 'lines'}.`}
          {ignored.length > 0 && ` Left out: ${ignored.join(', ')}.`}
        </p>
      </div>
      <Refusal>{typeof pasted === 'string' ? pasted : undefined}</Refusal>
      <Submit
        disabled={cases.length === 0 || settled !== text}
        onSubmit={() => addCases(sheet?.id, `Added ${count}.`, cases).then(onClose)}
      >
        Add {count}
      </Submit>
    </Dialog>
  );
}

export function VariantDialog({ sheet, onClose }: Required<DialogProps>): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  /** A branch's id, or a model. */
  const [origin, setOrigin] = useState(String(conversation.current));
  const [name, setName] = useState('');
  const opened = sheet.reading?.opened;
  const branch = conversation.branches[Number(origin)];
  const variant = useMemo((): Variant => {
    if (!branch || !opened) return { request: { model: origin } };
    return variantFrom(
      writtenSetupOf({ ...conversation, current: Number(origin) }),
      opened.file,
      opened.loaded,
    );
  }, [conversation, origin, branch, opened]);
  const isSame = Object.values(variant).every((value) => value === undefined);
  const suggested = branch ? storyOf(conversation, Number(origin)).name : origin;
  const add = (): Promise<void> =>
    editSuite(sheet.id, 'Added the variant.', (file) =>
      withVariant(file, name.trim() || suggested, variant),
    ).then(onClose);
  return (
    <Dialog title="Add a variant" onClose={onClose}>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Take it from">
          <select
            data-autofocus
            className="field"
            value={origin}
            onChange={({ target }) => setOrigin(target.value)}
          >
            <optgroup label={`The set-up of a branch of ${conversation.title}`}>
              {nearestStories(conversation).map((id) => (
                <option key={id} value={id}>
                  {storyOf(conversation, id).name}
                </option>
              ))}
            </optgroup>
            <optgroup label="Another model">
              {Object.keys(MODELS).map((model) => (
                <option key={model}>{model}</option>
              ))}
            </optgroup>
          </select>
        </Field>
        <Field label="Name">
          <input
            className="field"
            placeholder={suggested}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
      </div>
      {isSame ? (
        <p className="text-sm text-muted">
          That set-up is the suite's own. Change a tool or the request in the Loop view, and come back.
        </p>
      ) : (
        <pre
          tabIndex={0}
          aria-label="What it changes"
          className="max-h-64 shrink-0 overflow-auto rounded-md bg-canvas p-2 text-xs whitespace-pre-wrap"
        >
          {toYaml(variant as JsonObject)}
        </pre>
      )}
      <Submit disabled={isSame} onSubmit={add}>
        Add variant
      </Submit>
    </Dialog>
  );
}
