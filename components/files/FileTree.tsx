import { File, FileText, Folder, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import t from '@/lib/messages/en/setup';
import { sizeOf } from '@/lib/tools/sandbox/entries';
import type { FileSystem } from '@/lib/tools/sandbox/file-system';
import type { StepChange } from '@/lib/tools/sandbox/latest-change';
import { nameOf, segmentsOf } from '@/lib/tools/sandbox/paths';
import { ChangeLabel } from './StepDiff';

const ICONS = { text: FileText, binary: File, folder: Folder, link: Link2 };
const DEEPEST_INDENT = 10;

interface FileTreeProps {
  readonly files: FileSystem;
  readonly change: StepChange | undefined;
  readonly chosen: string;
  readonly onChoose: (path: string) => void;
}

export function FileTree({ files, change, chosen, onChoose }: FileTreeProps): ReactNode {
  return (
    <div role="group" aria-label={t.fileTree} className="-mx-1.5 max-h-72 overflow-y-auto">
      <LongList items={files.tree('/').slice(1)} limit={100}>
        {([path, entry]) => {
          const Icon = ICONS[entry.type];
          const changed = change?.files.find((file) => file.path === path);
          const depth = Math.min(segmentsOf(path).length - 1, DEEPEST_INDENT);
          return (
            <button
              key={path}
              type="button"
              aria-label={path}
              aria-current={path === chosen}
              style={{ paddingInlineStart: `${0.375 + depth * 0.875}rem` }}
              className="flex h-6 w-full items-center gap-1.5 rounded pe-1.5 hover:bg-hover aria-[current=true]:bg-selected"
              onClick={() => onChoose(path)}
            >
              <Icon aria-hidden size={14} className="shrink-0 text-muted" />
              <span className="me-auto truncate font-mono text-sm">{depth === 0 ? path : nameOf(path)}</span>
              {changed && <ChangeLabel {...changed} />}
              {(entry.type === 'text' || entry.type === 'binary') && (
                <span className="shrink-0 text-xs text-muted">{formatBytes(sizeOf(entry))}</span>
              )}
            </button>
          );
        }}
      </LongList>
    </div>
  );
}
