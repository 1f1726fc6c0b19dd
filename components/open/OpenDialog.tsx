import { FileUp, FolderOpen } from 'lucide-react';
import { useEffect, useRef, type ChangeEvent, type ClipboardEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Field } from '@/components/ui/Field';
import { onEnter } from '@/components/ui/keys';
import { Note, Sentence } from '@/components/ui/Note';
import { openFiles, openText, PASTE_BOX_LIMIT, useImport } from '@/lib/store/import';
import { closeDialog } from '@/lib/store/ui';
import { inputsOf } from './dropped-files';
import { prepareToOpen } from './prepare';
import { Progress } from './ImportBar';

function onPick({ target }: ChangeEvent<HTMLInputElement>): void {
  const inputs = inputsOf(target.files);
  // So that the same file can be picked again, once it is mended.
  target.value = '';
  if (inputs.length > 0) openFiles(inputs);
}

function onPaste(event: ClipboardEvent): void {
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData('text/plain');
  if (files.length === 0 && text.length <= PASTE_BOX_LIMIT) return;
  event.preventDefault();
  if (files.length > 0) openFiles(inputsOf(files));
  else openText(text);
}

function close(): void {
  useImport.setState({ failure: undefined });
  closeDialog();
}

export default function OpenDialog(): ReactNode {
  const { text, failure, reading } = useImport();
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  useEffect(prepareToOpen, []);

  return (
    <Dialog title="Open a trace" onClose={close}>
      {failure && (
        <div role="alert">
          <Note tone="danger" title={`Could not open ${failure.label}`}>
            <p>
              <Sentence>{failure.message}</Sentence>
            </p>
          </Note>
        </div>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <Button icon={FileUp} onClick={() => files.current?.click()}>
          Choose files
        </Button>
        <Button icon={FolderOpen} onClick={() => folder.current?.click()}>
          Choose a folder
        </Button>
        <span className="text-sm text-muted max-sm:hidden">or drop them anywhere on the page.</span>
        <input ref={files} hidden type="file" multiple aria-label="Trace files" onChange={onPick} />
        <input
          ref={folder}
          hidden
          type="file"
          aria-label="Trace folder"
          onChange={onPick}
          {...{ webkitdirectory: '' }}
        />
      </div>
      <Field label="Or paste a trace">
        <textarea
          data-autofocus
          className="field font-mono text-xs"
          rows={9}
          spellCheck={false}
          placeholder="JSON, a Python dict, a messages.create(…) call, curl, a debug log or an API error"
          value={text}
          onChange={({ target }) => useImport.setState({ text: target.value })}
          onPaste={onPaste}
          onKeyDown={onEnter(() => text.trim() && openText(text), { modified: true })}
        />
      </Field>
      <div className="flex items-center justify-end gap-2">
        {reading && <Progress {...reading} />}
        <Button variant="primary" disabled={!text.trim()} onClick={() => openText(text)}>
          Open
        </Button>
      </div>
      <p className="text-xs text-muted">
        Messages requests, responses, logs, batches and streams; Claude Code, pi, OpenClaw and OpenCode
        sessions; AI SDK, LangChain and pydantic-ai messages; HAR; VCR cassettes; OpenTelemetry, Langfuse and
        LangSmith traces; OpenAI and Bedrock bodies; tool definitions; Loopstep files. They are read in this
        browser, and keys and cookies in them are dropped.
      </p>
    </Dialog>
  );
}
