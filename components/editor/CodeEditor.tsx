import clsx from 'clsx';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import t from '@/lib/messages/en/setup';
import { useImport } from '@/lib/store/import';
import { notifyError } from '@/lib/store/notices';
import { useWorkbench } from '@/lib/store/workbench';
import { nextPaint } from '@/lib/util/next-task';
import type { MonacoEditor } from './MonacoEditor';
import { LINE_HEIGHT, PADDING, type EditorProps } from './props';

/** Monaco is several times the size of the page, so it waits until the page has been quiet for a moment or it is wanted. */
const SETTLE_MS = 1500;
/** A text area lays out all its text, which takes a second for two megabytes. */
const MOST_IN_STAND_IN = 30_000;

const useMonaco = create<{ Monaco?: typeof MonacoEditor; hasFailed?: true }>(() => ({}));

let loading: Promise<void> | undefined;

function loadMonaco(): void {
  loading ??= import('./MonacoEditor').then(
    // Starting Monaco and making an editor would together be a long task.
    ({ MonacoEditor }) => nextPaint().then(() => useMonaco.setState({ Monaco: MonacoEditor })),
    () => {
      useMonaco.setState({ hasFailed: true });
      notifyError(t.noEditor);
    },
  );
}

/** As tall as its text, within what `className` allows. A plain text area stands in until Monaco has loaded. */
export function CodeEditor({ className, ...props }: EditorProps & { className?: string }): ReactNode {
  const { Monaco, hasFailed } = useMonaco();
  const isCut = props.value.length > MOST_IN_STAND_IN && !hasFailed;
  const standIn = useRef<HTMLTextAreaElement>(null);
  const [height, setHeight] = useState<number>();
  const isRunning = useWorkbench((state) => state.activity !== undefined);
  const isImporting = useImport((state) => state.reading !== undefined);
  useEffect(() => {
    const timer = isRunning || isImporting ? undefined : setTimeout(loadMonaco, isCut ? 0 : SETTLE_MS);
    return () => clearTimeout(timer);
  }, [isRunning, isImporting, isCut]);

  return (
    <div
      dir="ltr"
      className={clsx('relative flex min-w-0 flex-col', className)}
      style={{ height }}
      onPointerEnter={loadMonaco}
      onFocus={loadMonaco}
    >
      {Monaco && <Monaco {...props} standIn={standIn} onHeight={setHeight} />}
      {height === undefined && (
        <textarea
          // The browser's undo would otherwise bring one document's text into another.
          key={props.id}
          ref={standIn}
          aria-label={props.label}
          spellCheck={false}
          className="relative min-h-0 w-full grow resize-none bg-panel ps-8 font-mono text-[12px] field-sizing-content"
          style={{ lineHeight: `${LINE_HEIGHT}px`, paddingBlock: PADDING }}
          readOnly={isCut}
          value={isCut ? props.value.slice(0, MOST_IN_STAND_IN) : props.value}
          onChange={(event) => props.onChange(event.target.value)}
        />
      )}
    </div>
  );
}
