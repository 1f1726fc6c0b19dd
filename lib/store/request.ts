import { asObject, parseJson, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import { paramsFault, withEditedParams, withModel } from '@/lib/authoring/request-params';
import { draftToStore } from '@/lib/authoring/text';
import { takeTypedTokens } from '@/lib/authoring/tokens';
import { currentSetup, keepMcpTokens } from './tools';
import { withUndo } from './undo';
import { updateSetup } from './workbench';

export function setParams(params: JsonObject, draft?: string): void {
  updateSetup((setup) => ({ ...setup, params, draft }));
}

/** Text that cannot be used is saved, while the last parameters that could stay in force. */
export function editParams(text: string): void {
  const { params } = currentSetup();
  if (paramsFault(text)) return setParams(params, draftToStore(text, false));
  const { clean, tokens } = takeTypedTokens(asObject(parseJson(text)));
  keepMcpTokens(tokens);
  setParams(withEditedParams(params, clean), draftToStore(text, true));
}

export function chooseModel(model: string): void {
  const { params } = currentSetup();
  const { changed, mended } = withModel(params, model);
  if (mended.length === 0) return setParams(changed);
  const changes = mended.map(
    (key) => `${key} is now ${key in changed ? stringifyJson(changed[key]) : 'unset'}`,
  );
  withUndo(`To suit ${model}, ${changes.join(', ')}.`, () => setParams(changed));
}
