import { Download, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/Button';
import { download } from '@/components/ui/download';
import { LongText } from '@/components/ui/LongText';
import { isImageType, mediaTypeOf } from '@/lib/protocol/media';
import { deletePath, writeText } from '@/lib/store/files';
import { notifyError } from '@/lib/store/notices';
import { bytesOf, type Entry } from '@/lib/tools/sandbox/entries';
import { nameOf } from '@/lib/tools/sandbox/paths';

/** Typing into more text than this is slow. */
const LONGEST_EDITABLE = 200_000;

interface FileViewProps {
  readonly path: string;
  readonly entry: Entry;
  readonly locked: boolean;
}

export function FileView(props: FileViewProps): ReactNode {
  const { path, entry, locked } = props;
  return (
    <section aria-label="Chosen file" className="space-y-1.5 border-t pt-2">
      <div className="flex items-center gap-1">
        <h2 className="me-auto font-mono text-sm font-semibold wrap-anywhere">{path}</h2>
        {(entry.type === 'text' || entry.type === 'binary') && (
          <IconButton
            label="Download"
            icon={Download}
            onClick={() => download(nameOf(path), new Blob([bytesOf(entry)]))}
          />
        )}
        <IconButton label="Delete" icon={Trash2} disabled={locked} onClick={() => deletePath(path)} />
      </div>
      <Content {...props} />
    </section>
  );
}

function Content({ path, entry, locked }: FileViewProps): ReactNode {
  if (entry.type === 'folder') return null;
  if (entry.type === 'link')
    return <p className="text-sm wrap-anywhere text-muted">A link to {entry.target}</p>;
  if (entry.type === 'binary') {
    const type = mediaTypeOf(entry.base64);
    if (!isImageType(type)) return <p className="text-sm text-muted">This file is not UTF-8 text.</p>;
    return (
      <img src={`data:${type};base64,${entry.base64}`} alt={path} className="max-w-full rounded border" />
    );
  }
  if (entry.text.length > LONGEST_EDITABLE) {
    return (
      <div className="font-mono text-sm wrap-anywhere whitespace-pre-wrap">
        <p className="font-sans text-muted">Too long to edit here. Download it, and upload it again.</p>
        <LongText text={entry.text} />
      </div>
    );
  }

  const save = (text: string): void => {
    try {
      // A text area turns every line break into a line feed.
      writeText(path, entry.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
    } catch (error) {
      notifyError(error);
    }
  };
  return (
    <textarea
      aria-label={`Text of ${path}`}
      readOnly={locked}
      spellCheck={false}
      className="field block max-h-80 min-h-20 bg-canvas font-mono field-sizing-content"
      value={entry.text.replaceAll('\r\n', '\n')}
      onChange={(event) => save(event.target.value)}
    />
  );
}
