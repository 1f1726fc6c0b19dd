import { Download } from 'lucide-react';
import { useLayoutEffect, useRef, type ChangeEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { download } from '@/components/ui/download';
import { plural } from '@/components/ui/format';
import { Note, Sentence } from '@/components/ui/Note';
import { describeRemark, type Rescue } from '@/lib/formats/rescue-account';
import { startRescue, useRescue } from '@/lib/store/findings/rescue';
import { Lines } from './Lines';

export default function RescueDialog(): ReactNode {
  useLayoutEffect(() => startRescue(), []);
  const { name, rescue, failure } = useRescue();
  const picker = useRef<HTMLInputElement>(null);
  const onPick = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    const [file] = target.files ?? [];
    if (file) startRescue({ name: file.name, blob: file });
    target.value = '';
  };
  return (
    <Dialog title="Rescue a Claude Code session">
      <div aria-live="polite" className="space-y-3 text-sm">
        {name === undefined ? (
          <p>
            <Sentence>
              A rescue changes the session’s own file, which this page does not keep. Choose it from
              `~/.claude/projects`.
            </Sentence>
          </p>
        ) : failure ? (
          <Note tone="danger" title={`Could not rescue ${name}`}>
            <Sentence>{failure}</Sentence>
          </Note>
        ) : rescue ? (
          <Account {...rescue} />
        ) : (
          <p>Reading {name}…</p>
        )}
      </div>
      <div className="flex flex-wrap justify-end gap-2">
        <input ref={picker} hidden type="file" aria-label="Session file" onChange={onPick} />
        <Button onClick={() => picker.current?.click()}>
          {name ? 'Choose another file…' : 'Choose the file…'}
        </Button>
        {name && rescue && rescue.changes.length > 0 && (
          <Button variant="primary" icon={Download} onClick={() => download(name, rescue.file)}>
            Download the transcript
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function Account({ changes, left, notes }: Rescue): ReactNode {
  const dropped = changes.flatMap((change) => change.dropped ?? []);
  return (
    <>
      {changes.length > 0 && (
        <Note title={plural(changes.length, 'change')}>
          <Lines lines={changes.map(describeRemark)} />
        </Note>
      )}
      {dropped.length > 0 && (
        <Note tone="warn" title="Dropped">
          <Lines lines={dropped} />
        </Note>
      )}
      {left.length > 0 && (
        <Note tone="danger" title="Could not mend">
          <Lines lines={left.map(describeRemark)} />
        </Note>
      )}
      {changes.length + left.length === 0 && <p>Found nothing that would stop this session.</p>}
      <Lines lines={notes} />
      {changes.length > 0 && (
        <p className="text-muted">
          <Sentence>
            Every other line stays as it is. Quit Claude Code, keep a copy of the session’s file in
            `~/.claude/projects`, put this one in its place, and run `claude --resume`.
          </Sentence>
        </p>
      )}
    </>
  );
}
