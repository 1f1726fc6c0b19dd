import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { plural } from '@/components/ui/format';
import { Note } from '@/components/ui/Note';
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
    <Dialog title="Paste tools">
      <PasteField
        label="Tools from Anthropic or OpenAI, or an MCP tools/list response"
        placeholder="JSON, or a literal from your Python or JavaScript"
        text={text}
        error={error}
        onChange={setText}
      />
      {pasted && (
        <Note title={`${plural(pasted.tools.length, 'tool')} in ${pasted.format} format`}>
          <p className="line-clamp-3 font-mono">
            {pasted.tools.map((tool) => labelOf(tool.definition) || '(no name)').join(', ')}
          </p>
          {pasted.skipped > 0 && <p>Left out, as no tool: {plural(pasted.skipped, 'item')}.</p>}
          {pasted.leftOut.length > 0 && (
            <p>Left out, since the API has no such field: {pasted.leftOut.join(', ')}.</p>
          )}
        </Note>
      )}
      <div className="flex items-center justify-between gap-3">
        <p className="text-xs text-muted">A tool of the same name is replaced, and keeps its mock.</p>
        <Button variant="primary" disabled={!pasted} onClick={add}>
          Add tools
        </Button>
      </div>
    </Dialog>
  );
}
