import { useEffect, useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { Checkbox, Field } from '@/components/ui/Field';
import { Empty } from '@/components/ui/Note';
import { labelOf } from '@/lib/protocol/tools';
import { notifyError } from '@/lib/store/notices';
import { addCases } from '@/lib/store/suite/editing';
import { isRepeatId, openSuite, resumeSuites, useSuites } from '@/lib/store/suite/sheets';
import { closeDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import type { Case } from '@/lib/suites/file';
import { caseFromTurn, turnNear, variantFrom, writtenSetupOf } from '@/lib/suites/propose';
import { CaseForm } from './CaseForm';
import { toolNamesOf } from './dialogs';

const NEW = '';

export default function SaveCaseDialog(): ReactNode {
  const [{ proposed, setup }] = useState(() => {
    const { conversation, selection } = useWorkbench.getState();
    const turn = turnNear(conversation, selection?.message);
    return {
      proposed: turn === undefined ? undefined : caseFromTurn(conversation, turn),
      setup: writtenSetupOf(conversation),
    };
  });
  const { listed = [], sheets, current = NEW } = useSuites();
  const [chosen, setChosen] = useState<string>();
  const [wantsOwn, setWantsOwn] = useState(false);
  const [isListed, setListed] = useState(false);
  useEffect(
    () =>
      void resumeSuites()
        .catch(notifyError)
        .finally(() => setListed(true)),
    [],
  );
  if (!proposed) {
    return (
      <Dialog title="Save as case">
        <Empty>A case is made from a turn. Step until the model has answered.</Empty>
      </Dialog>
    );
  }

  const ownTools = setup.tools.map(labelOf);
  const toolsOf = (id: string): string[] => toolNamesOf(sheets[id]?.reading?.opened);
  const hasAllTools = (id: string): boolean => ownTools.every((tool) => toolsOf(id).includes(tool));
  const target = chosen ?? (sheets[current]?.reading?.opened && hasAllTools(current) ? current : NEW);
  const opened = sheets[target]?.reading?.opened;
  const { request, tools } = opened ? variantFrom(setup, opened.file, opened.loaded) : {};
  const needsOwn = opened !== undefined && !hasAllTools(target);
  const save = async (edited: Case): Promise<void> => {
    const own = (needsOwn || wantsOwn) && { request, tools: tools && setup.tools };
    await addCases(target || undefined, 'Added the case.', [{ ...edited, ...own }]);
    closeDialog();
  };
  const choose = (id: string): void => {
    if (id === NEW) setChosen(id);
    else openSuite(id).then(() => setChosen(id), notifyError);
  };

  return (
    <Dialog title="Save as case">
      <CaseForm original={proposed} tools={ownTools} action="Save case" isWaiting={!isListed} onSubmit={save}>
        <Field label="Suite">
          <select className="field" value={target} onChange={({ target }) => choose(target.value)}>
            <option value={NEW}>A new suite, with this conversation's set-up</option>
            {listed
              .filter(({ id }) => !isRepeatId(id))
              .map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
          </select>
        </Field>
        {(request ?? tools) && (
          <Checkbox checked={needsOwn || wantsOwn} disabled={needsOwn} onChange={setWantsOwn}>
            Keep this conversation's tools and request, which differ from the suite's
          </Checkbox>
        )}
      </CaseForm>
    </Dialog>
  );
}
