import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Note } from '@/components/ui/Note';
import t from '@/lib/messages/en/setup';
import { labelOf } from '@/lib/protocol/tools';
import { addPastedTools } from '@/lib/store/tools';
import { closeDialog } from '@/lib/store/ui';
import { readTools } from '@/lib/authoring/pasted-tools';
import { PasteField } from './PasteField';
import { useKeptText, usePasted } from './use-pasted';

export default function PasteToolsDialog(): ReactNode {
  const [text, setText] = useKeptText('tools');
  const { value: pasted, error } = usePasted(text, readTools);
  const add = (): void => {
    if (pasted) addPastedTools(pasted);
    setText('');
    closeDialog();
  };
  return (
    <Dialog title={t.pasteTitle}>
      <PasteField
        label={t.pasteField}
        placeholder={t.pasteFormats}
        text={text}
        error={error}
        onChange={setText}
      />
      {pasted && (
        <Note title={t.pastedTools({ count: pasted.tools.length, format: pasted.format })}>
          <p className="line-clamp-3 font-mono">
            {pasted.tools.map((tool) => labelOf(tool.definition) || t.noName).join(', ')}
          </p>
          {pasted.skipped > 0 && <p>{t.skipped({ count: pasted.skipped })}</p>}
          {pasted.leftOut.length > 0 && <p>{t.leftOut({ fields: pasted.leftOut.join(', ') })}</p>}
        </Note>
      )}
      <div className="flex items-center justify-between gap-3">
        <p className="text-xs text-muted">{t.replacesSame}</p>
        <Button variant="primary" disabled={!pasted} onClick={add}>
          {t.addTools}
        </Button>
      </div>
    </Dialog>
  );
}
