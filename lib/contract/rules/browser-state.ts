import { isBlock, isFailedResult, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, isList, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Result } from '@/lib/protocol/pairing';
import { call, exchange, result } from '../examples';
import { dropField } from '../fixes';
import { blockPath, type Path } from '../path';
import { dropFromResult } from '../results';
import type { RuleFindings, Rule } from '../rule';

const TAB_MEMBERS = new Set(['new_tab', 'list_tabs', 'switch_tab', 'close_tab']);
const LIMITS = { tabs: 100, changes: 200, characters: 4096 };
const isState = (block: Json): boolean => isBlock(block, 'browser_state');

export const browserState: Rule = {
  id: 'browser-state',
  severity: 'error',
  summary:
    'A browser result has at most one `browser_state`, with distinct tabs of which one is active. The tab members return that block alone.',
  cause: 'The browser executor reports tabs as text, or builds the block from the page without checking it.',
  wording: ['browser_state'],
  example: {
    tools: [{ type: 'browser_toolset_20260801' }],
    ...exchange(
      [call({ name: 'list_tabs', input: {}, toolset_name: 'browser' })],
      [result({ toolset_name: 'browser', content: 'One tab.' })],
    ),
  },

  result: checkResult,
};

function checkResult(toolResult: Result): RuleFindings {
  const { call: made, block } = toolResult;
  const isBrowser = made?.block.toolset_name === 'browser';
  const content = asList(block.content);
  const index = content.findIndex(isState);
  if (!made || (!isBrowser && index < 0) || isFailedResult(block)) return undefined;
  const path = blockPath(toolResult, 'content', index);
  if (!isBrowser) {
    return {
      path,
      message: 'Only a browser result holds `browser_state`.',
      fix: () => dropFromResult(toolResult, isState),
    };
  }
  const last = content.findLastIndex(isState);
  if (last !== index) {
    return {
      path,
      message: 'A result holds one `browser_state` at most.',
      fix: () => dropFromResult(toolResult, (item, at) => isState(item) && at < last),
    };
  }
  if (TAB_MEMBERS.has(made.name) && (index < 0 || content.length > 1)) {
    return {
      path: blockPath(toolResult),
      message: `When \`${made.name}\` succeeds, its result is one \`browser_state\` block and nothing else.`,
      fix: index < 0 ? undefined : () => dropFromResult(toolResult, (item) => !isState(item)),
    };
  }
  return index >= 0 && checkState(asObject(content[index]), path, made.name);
}

function checkState(state: JsonObject, path: Path, member: string): RuleFindings {
  const tabs = asList(state.tabs).map(asObject);
  const changes = asList(state.state_changes).map(asObject);
  if (isList(state.state_changes) && changes.length === 0) {
    const field = [...path, 'state_changes'];
    return {
      path: field,
      message: 'In `browser_state`, leave out `state_changes` where there are none.',
      fix: () => dropField(field),
    };
  }
  const active = tabs.filter((tab) => tab.active === true);
  const opened = changes.filter((change) => typeOf(change) === 'tab_opened');
  const isBadText = (value: unknown): boolean =>
    typeof value === 'string' && (value.length > LIMITS.characters || /\p{Cc}/u.test(value));
  const faults: [boolean, string][] = [
    [!isList(state.tabs), 'needs `tabs`'],
    [tabs.length > LIMITS.tabs, `lists at most ${LIMITS.tabs} tabs`],
    [changes.length > LIMITS.changes, `lists at most ${LIMITS.changes} changes`],
    [new Set(tabs.map((tab) => tab.tab_id)).size < tabs.length, 'needs a different `tab_id` for each tab'],
    [tabs.length > 0 && active.length !== 1, 'needs exactly one active tab'],
    [
      [...tabs, ...changes].flatMap(Object.values).some(isBadText),
      `takes strings of at most ${LIMITS.characters} characters, with no control characters`,
    ],
    [
      member === 'new_tab' && (opened.length !== 1 || opened[0]?.tab_id !== active[0]?.tab_id),
      'needs, after `new_tab`, one `tab_opened` for the active tab',
    ],
  ];
  const fault = faults.find(([applies]) => applies);
  return fault && { path, message: `\`browser_state\` ${fault[1]}.` };
}
