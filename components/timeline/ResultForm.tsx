import clsx from 'clsx';
import { Paperclip, X } from 'lucide-react';
import { type ReactNode } from 'react';
import { lazy, Loading } from '@/components/ui/lazy';
import { Button, IconButton } from '@/components/ui/Button';
import { Checkbox } from '@/components/ui/Field';
import { FileButton } from '@/components/ui/FileButton';
import { onEnter } from '@/components/ui/keys';
import { TOOL_KINDS } from '@/components/ui/tool-kinds';
import { DROP_TARGET, useFileDrop } from '@/components/ui/use-file-drop';
import { pendingResultOf } from '@/lib/conversation/conversation';
import { definitionsOf, toolFor } from '@/lib/conversation/setup';
import { resultSoFar } from '@/lib/loop/by-hand';
import t from '@/lib/messages/en/timeline';
import { callerIdOf, textOf } from '@/lib/protocol/blocks';
import { asObject, tryParseJson } from '@/lib/protocol/json';
import { jsonStart } from '@/lib/protocol/json-parts';
import type { Call } from '@/lib/protocol/pairing';
import { familyOf, isCustomTool } from '@/lib/protocol/tools';
import { confirmResult, editResult, saveAsMock } from '@/lib/store/pending-results';
import { notifyError } from '@/lib/store/notices';
import { inPlace } from '@/lib/store/place';
import { currentConversation, useBranch } from '@/lib/store/workbench';
import { attachmentsOf, blockFromFile, contentFrom, withAttachments } from '@/components/blocks/attachments';
import { keepTypingAfter } from './awaited-field';
import { CARD, KIND_EDGE, LANES } from './BlockCard';
import { BlockView } from '@/components/blocks/BlockView';
import { toolLabelOf } from '@/components/blocks/tool-label';

const InputCheck = lazy(() => import('./InputCheck'));

interface ResultFormProps {
  readonly call: Call;
  readonly heading: string;
  readonly autoFocus: boolean;
  /** More buttons. */
  readonly children?: ReactNode;
}

/** Asks the user for a call's result, in the place where it will go. */
export function ResultForm({ call, heading, autoFocus, children }: ResultFormProps): ReactNode {
  const branch = useBranch();
  const { content, isError = false, running = false } = pendingResultOf(branch, call.id)?.output ?? {};
  const [text, attachments] = [textOf(content), attachmentsOf(content)];
  const tool = toolFor(branch.setup, call.block);
  const { name, kind } = toolLabelOf(branch.setup, call.block);
  const schema = asObject(tool?.definition).input_schema;
  const isDirect = callerIdOf(call.block) === undefined;
  const canWait = definitionsOf(branch.setup).some((definition) => familyOf(definition) === 'wait');
  const canBeAsync = canWait && isDirect && tool && isCustomTool(tool.definition);
  // The API takes only text in an error, and in the result of a call made by code.
  const takesAttachments = isDirect && !isError;
  const conflict = attachments.length > 0 && !takesAttachments;
  const confirm = (): void => void keepTypingAfter(confirmResult(call));

  const attach = async (files: readonly File[]): Promise<void> => {
    if (files.length === 0) return;
    if (!takesAttachments) throw new Error(t.nothingAttached);
    const blocks = await inPlace(Promise.all(files.map(blockFromFile)));
    editResult(call, { content: withAttachments(resultSoFar(currentConversation(), call).content, blocks) });
  };
  const drop = useFileDrop((files) => void attach(files).catch(notifyError));

  return (
    <section
      aria-label={t.answerCall({ name })}
      {...drop}
      className={clsx(
        CARD,
        DROP_TARGET,
        LANES.app,
        KIND_EDGE,
        TOOL_KINDS[kind].colour,
        'space-y-2 pb-2.5 ring-3 ring-warn/20',
      )}
    >
      <div className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-mono text-xs font-semibold text-(--kind)">tool_result</span>
        <span className="wrap-anywhere">
          <strong className="font-semibold">{heading}</strong> <code className="text-sm">{name}</code>
        </span>
        {schema && (
          <Loading>
            <InputCheck schema={schema} input={call.block.input ?? null} />
          </Loading>
        )}
      </div>
      <p className="truncate font-mono text-xs text-muted">{jsonStart(call.block.input, 200)}</p>
      <textarea
        data-awaits-user={call.id}
        autoFocus={autoFocus}
        aria-label={t.resultOf({ name })}
        placeholder={t.resultHint}
        spellCheck={false}
        dir="auto"
        className="field block max-h-72 min-h-14 bg-canvas font-mono field-sizing-content"
        value={text}
        onChange={(event) => editResult(call, { content: contentFrom(event.target.value, attachments) })}
        onKeyDown={onEnter(confirm, { modified: true })}
        onPaste={(event) => void attach([...event.clipboardData.files]).catch(notifyError)}
      />
      {/^\s*[[{]/.test(text) && tryParseJson(text) === undefined && (
        <p className="text-xs text-muted">{t.notJson}</p>
      )}
      {attachments.map((block, index) => (
        <div key={index} className="flex items-start justify-between gap-2 [&_img]:max-h-24">
          <BlockView block={block} />
          <IconButton
            label={t.removeAttachment}
            icon={X}
            onClick={() => editResult(call, { content: contentFrom(text, attachments.toSpliced(index, 1)) })}
          />
        </div>
      ))}
      {conflict && <p className="text-xs text-danger">{t.attachmentRefused}</p>}
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" shortcut="Mod+Enter" onClick={confirm}>
          {t.useResult}
        </Button>
        {tool && (
          <Button
            disabled={!content && !running}
            title={t.saveMockHint}
            onClick={() => void keepTypingAfter(saveAsMock(call)).catch(notifyError)}
          >
            {t.saveMock}
          </Button>
        )}
        <FileButton
          icon={Paperclip}
          disabled={!takesAttachments}
          title={t.addFileHint}
          onFiles={(files) => void attach(files).catch(notifyError)}
        >
          {t.addFile}
        </FileButton>
        {children}
        <div className="ms-auto flex gap-3 font-mono">
          {canBeAsync && (
            <Checkbox checked={running} onChange={(on) => editResult(call, { running: on, isError: false })}>
              running
            </Checkbox>
          )}
          <Checkbox checked={isError} onChange={(on) => editResult(call, { isError: on, running: false })}>
            is_error
          </Checkbox>
        </div>
      </div>
    </section>
  );
}
