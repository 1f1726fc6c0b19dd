import clsx from 'clsx';
import { Paperclip, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { attachmentsOf, blockFromFile, contentFrom } from '@/components/blocks/attachments';
import { BlockView } from '@/components/blocks/BlockView';
import { Button, IconButton } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { FileButton } from '@/components/ui/FileButton';
import { DROP_TARGET, useFileDrop } from '@/components/ui/use-file-drop';
import type { ToolResult } from '@/lib/conversation/result-source';
import t from '@/lib/messages/en/mocks';
import { textOf } from '@/lib/protocol/blocks';
import { notifyError } from '@/lib/store/notices';
import { inPlace } from '@/lib/store/place';

/** A recorded result can be so long that laying it out in a text area is felt. */
const LONGEST_SHOWN = 20_000;

interface FixedReplyProps {
  readonly output: ToolResult;
  readonly onChange: (output: ToolResult) => void;
}

export function FixedReply({ output, onChange }: FixedReplyProps): ReactNode {
  const text = textOf(output.content);
  const attachments = attachmentsOf(output.content);
  const [isShown, setShown] = useState(text.length <= LONGEST_SHOWN);
  const change = (newText: string, blocks = attachments): void =>
    onChange({ ...output, content: contentFrom(newText, blocks) });

  const attach = (files: File[]): void => {
    inPlace(Promise.all(files.map(blockFromFile))).then(
      (blocks) => change(text, [...attachments, ...blocks]),
      notifyError,
    );
  };
  const drop = useFileDrop(attach);

  return (
    <div {...drop} className={clsx('space-y-1.5', DROP_TARGET)}>
      {isShown ? (
        <textarea
          aria-label={t.result}
          placeholder={t.resultHint}
          className="field block field-sizing-content max-h-60 min-h-12 font-mono"
          dir="auto"
          spellCheck={false}
          value={text}
          onChange={(event) => change(event.target.value)}
        />
      ) : (
        <Button small onClick={() => setShown(true)}>
          {t.showCharacters({ count: text.length })}
        </Button>
      )}
      {attachments.map((block, index) => (
        <div key={index} className="flex items-start gap-1 text-sm [&_img]:max-h-20">
          <div className="min-w-0 flex-1">
            <BlockView block={block} />
          </div>
          <IconButton
            label={t.removeAttachment}
            once
            icon={X}
            onClick={() => change(text, attachments.toSpliced(index, 1))}
          />
        </div>
      ))}
      {output.isError && attachments.length > 0 && <p className="text-xs text-danger">{t.onlyText}</p>}
      <div className="flex items-center gap-3">
        <Checkbox checked={output.isError ?? false} onChange={(isError) => onChange({ ...output, isError })}>
          <code className="font-mono">is_error</code>
        </Checkbox>
        {output.running && (
          <Checkbox checked onChange={(running) => onChange({ ...output, running })}>
            <code className="font-mono">running</code>
          </Checkbox>
        )}
        <FileButton small variant="quiet" icon={Paperclip} className="ms-auto" onFiles={attach}>
          {t.attachment}
        </FileButton>
      </div>
    </div>
  );
}
