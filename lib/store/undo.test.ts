import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { readTools } from '@/lib/authoring/pasted-tools';
import { fork } from '@/lib/conversation/branches';
import { newConversation } from '@/lib/conversation/conversation';
import { toolStateAt } from '@/lib/conversation/tool-state';
import { deletePath, uploadFiles, writeText } from './files';
import { replaceResultSource, setResultSource } from './mocks';
import { useNotices } from './notices';
import { chooseModel, setParams } from './request';
import { library } from './saving';
import {
  addBuiltInTool,
  addCustomTool,
  addPastedTools,
  currentSetup,
  deleteTool,
  setDefinition,
} from './tools';
import { currentConversation, updateConversation, useWorkbench } from './workbench';

const open = (conversation) => useWorkbench.setState({ conversation });
const lastNotice = () => useNotices.getState().at(-1);
const names = (setup = currentSetup()) => setup.tools.map(({ definition }) => definition.name);
const paste = (...all) => addPastedTools(readTools(all.map((name) => ({ name, input_schema: {} }))));
const tool = (index = 0) => currentSetup().tools[index];
const undoOf = (act) => {
  act();
  return lastNotice().action.run;
};

beforeEach(() => open(newConversation('Test')));

test('undoing a paste keeps a tool that was added since', () => {
  const undo = undoOf(() => paste('a'));
  addCustomTool();
  undo();
  expect(names()).toEqual(['new_tool']);
});

test.each([
  [0, 1],
  [1, 0],
])('two deletions are undone in either order: %i, %i', (...order) => {
  paste('a', 'b', 'c', 'd');
  const undos = [undoOf(() => deleteTool(tool(0))), undoOf(() => deleteTool(tool(1)))];
  for (const index of order) undos[index]();
  expect(names()).toEqual(['a', 'b', 'c', 'd']);
});

test('a deleted toolset returns with its server and beta header, beside one that was added since', () => {
  addBuiltInTool('mcp_toolset');
  setDefinition(tool(), { ...tool().definition, mcp_server_name: 'first' });
  const { betas } = currentSetup();
  const undo = undoOf(() => deleteTool(tool()));
  addBuiltInTool('mcp_toolset');
  undo();
  const servers = currentSetup().tools.map(({ definition }) => definition.mcp_server_name);
  expect(servers).toHaveLength(2);
  expect(currentSetup().params.mcp_servers.map(({ name }) => name)).toEqual(servers);
  expect(currentSetup().betas).toEqual(betas);
});

test("a mock's rule returns to its place, and an edit to another rule stays", () => {
  paste('a');
  const mock = (...rules) => ({ kind: 'mock', rules: rules.map(([id, text]) => ({ id, replies: [text] })) });
  setResultSource(tool(), mock(['x', 'one'], ['y', 'two'], ['z', 'three']));
  const undo = undoOf(() =>
    replaceResultSource(tool(), mock(['x', 'one'], ['z', 'three']), 'Deleted rule 2.'),
  );
  setResultSource(tool(), mock(['x', 'edited'], ['z', 'three']));
  undo();
  expect(tool().source).toEqual(mock(['x', 'edited'], ['y', 'two'], ['z', 'three']));
});

test('undoing a change of model keeps a parameter that was set since', () => {
  const params = { model: 'claude-opus-5-6', max_tokens: 10_000_000 };
  setParams(params);
  const undo = undoOf(() => chooseModel('claude-haiku-5-5'));
  setParams({ ...currentSetup().params, system: 'Be brief' });
  undo();
  expect(currentSetup().params).toEqual({ ...params, system: 'Be brief' });
});

test('an undo that would lose a later edit changes nothing, and says so', async () => {
  const undo = undoOf(() => paste('a', 'b'));
  setDefinition(tool(), { ...tool().definition, description: 'Typed since' });
  const edited = currentConversation();
  undo();
  expect(currentConversation()).toBe(edited);
  await expect.poll(() => lastNotice().text).toContain('not undone');
});

test('a deleted file returns, unless another has taken its name', () => {
  writeText('/a.txt', 'first');
  const undo = undoOf(() => deletePath('/a.txt'));
  writeText('/b.txt', 'other');
  undo();
  expect(JSON.stringify(toolStateAt(currentConversation()))).toMatch(/(?=.*first)(?=.*other)/);

  const undoAgain = undoOf(() => deletePath('/a.txt'));
  writeText('/a.txt', 'second');
  undoAgain();
  expect(JSON.stringify(toolStateAt(currentConversation()))).toContain('second');
});

test('an upload names the file that it replaces, and can be undone', async () => {
  writeText('/workspace/a.txt', 'first');
  await uploadFiles([new File(['second'], 'a.txt'), new File([''], 'b.txt')], '/workspace');
  expect(lastNotice().text).toBe('Uploaded to /workspace. Replaced a.txt.');
  lastNotice().action.run();
  expect(toolStateAt(currentConversation())).toEqual({
    'file:/workspace/a.txt': { type: 'text', text: 'first' },
  });
});

test('an undo acts on its own branch, whichever is open', () => {
  const undo = undoOf(() => paste('a'));
  updateConversation((conversation) => fork(conversation, 0));
  undo();
  expect(currentConversation().branches.map(({ setup }) => names(setup))).toEqual([[], ['a']]);
  expect(currentConversation().current).toBe(1);
});

test('an undo acts on its own conversation, even while a copy of it is open', async () => {
  const undo = undoOf(() => paste('a'));
  const original = currentConversation();
  await library.save(original);
  const copy = { ...original, id: 'copy' };
  open(copy);
  undo();
  await expect.poll(() => lastNotice().text).toBe('Undone in "Test".');
  expect(currentConversation()).toBe(copy);
  expect(names((await library.load(original.id)).branches[0].setup)).toEqual([]);
});

test('an upload that ends on another branch is written to neither', async () => {
  const uploading = uploadFiles([new File(['text'], 'a.txt')], '/');
  updateConversation((conversation) => fork(conversation, 0));
  const forked = currentConversation();
  await expect(uploading).rejects.toThrow('nothing was changed');
  expect(currentConversation()).toBe(forked);
});
