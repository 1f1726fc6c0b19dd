import clsx from 'clsx';
import { Brain, FilePlus, Upload } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { FileButton } from '@/components/ui/FileButton';
import { onEnter } from '@/components/ui/keys';
import { Empty, Note } from '@/components/ui/Note';
import { DROP_TARGET, useFileDrop } from '@/components/ui/use-file-drop';
import { toolStateShown } from '@/lib/conversation/tool-state';
import t from '@/lib/messages/en/setup';
import { continueFrom } from '@/lib/store/controls';
import { carryMemories, createFile, uploadFiles } from '@/lib/store/files';
import { notify, notifyError } from '@/lib/store/notices';
import { isInPast, positionOf, useWorkbench } from '@/lib/store/workbench';
import { FileSystem } from '@/lib/tools/sandbox/file-system';
import { latestChange } from '@/lib/tools/sandbox/latest-change';
import { MEMORIES, parentOf, STANDING_FOLDERS, WORKSPACE } from '@/lib/tools/sandbox/paths';
import { FileTree } from './FileTree';
import { FileView } from './FileView';
import { StepDiff } from './StepDiff';

/** The sandbox's files as they are at the selection. */
export default function FilesTab(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const position = useWorkbench(positionOf);
  const inPast = useWorkbench(isInPast);
  const locked = useWorkbench((state) => state.activity !== undefined) || inPast;
  const files = useMemo(
    () => new FileSystem(toolStateShown(conversation, position)),
    [conversation, position],
  );
  const change = useMemo(() => latestChange(conversation, position), [conversation, position]);
  const [chosen, choose] = useState(WORKSPACE);

  const path = files.entries.has(chosen) ? chosen : WORKSPACE;
  const entry = files.entries.get(path);
  const folder = entry?.type === 'folder' ? path : parentOf(path);
  const drop = useFileDrop((dropped) => {
    if (locked) notify(t.filesLocked);
    else uploadFiles(dropped, folder).catch(notifyError);
  });
  return (
    <div {...drop} className={clsx('grow space-y-3 p-3', DROP_TARGET)}>
      <Toolbar folder={folder} locked={locked} onCreated={choose} />
      {inPast && (
        <Note>
          <p>{t.filesAfter({ index: position - 1 })}</p>
          <Button small onClick={() => continueFrom()}>
            {t.branchHere}
          </Button>
        </Note>
      )}
      <FileTree files={files} change={change} chosen={path} onChoose={choose} />
      {files.entries.size === STANDING_FOLDERS.length && <Empty>{t.noFiles}</Empty>}
      {entry && !STANDING_FOLDERS.includes(path) && (
        <FileView key={path} path={path} entry={entry} locked={locked} />
      )}
      {change && <StepDiff change={change} />}
      {files.tree(MEMORIES).length > 1 && (
        <Button small icon={Brain} onClick={() => carryMemories(files)}>
          {t.withMemories}
        </Button>
      )}
    </div>
  );
}

interface ToolbarProps {
  readonly folder: string;
  readonly locked: boolean;
  readonly onCreated: (path: string) => void;
}

function Toolbar({ folder, locked, onCreated }: ToolbarProps): ReactNode {
  const [name, setName] = useState('');
  const create = (): void => {
    try {
      onCreated(createFile(name.trim(), folder));
      setName('');
    } catch (error) {
      notifyError(error);
    }
  };
  return (
    <div className="flex gap-1.5">
      <input
        aria-label={t.newFileIn({ folder })}
        placeholder={t.newFileIn({ folder })}
        spellCheck={false}
        disabled={locked}
        className="field"
        value={name}
        onChange={(event) => setName(event.target.value)}
        onKeyDown={onEnter(create)}
      />
      <Button
        icon={FilePlus}
        aria-label={t.createFile}
        title={t.createFile}
        disabled={locked || !name.trim()}
        onClick={create}
      />
      <FileButton
        icon={Upload}
        title={t.uploadTo({ folder })}
        disabled={locked}
        onFiles={(files) => void uploadFiles(files, folder).catch(notifyError)}
      >
        {t.upload}
      </FileButton>
    </div>
  );
}
