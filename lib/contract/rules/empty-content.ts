import t from '@/lib/messages/en/findings';
import { asObject, isList } from '@/lib/protocol/json';
import { hasOpenAiShape } from '@/lib/protocol/openai';
import { hasNoContent } from '../blocks';
import { remove, type Fix } from '../edits';
import { replaceWith } from '../fixes';
import { dotted, messagePath } from '../path';
import { continuesThread } from '../request';
import type { Rule } from '../rule';

export const emptyContent: Rule = {
  id: 'empty-content',
  severity: 'error',
  get summary() {
    return t.emptyContentSummary;
  },
  get cause() {
    return t.emptyContentCause;
  },
  wording: ['must have non-empty content', 'at least one message is required'],
  example: { messages: [{ role: 'user', content: '' }] },

  request: (request) =>
    request.as !== 'record' &&
    request.pairing.entries.length === 0 &&
    isList(request.params.messages ?? []) &&
    !continuesThread(request) && {
      path: ['messages'],
      message: t.noMessages,
      apiError: 'messages: at least one message is required',
      // A file of tools alone is not meant to be sent.
      ending: request.params.messages === undefined || request.lacksSetup,
    },

  message(entry, round) {
    const { content } = asObject(entry.message);
    const isSystem = entry.role === 'system';
    // `message-shape` reports content that is missing, where it is needed.
    const mayLackContent =
      isSystem && content === undefined && Object.keys(asObject(entry.message)).length > 1;
    if (!hasNoContent(entry.message) || (content == null && !mayLackContent)) return undefined;
    if (isSystem && Object.values(asObject(asObject(entry.message).output_config)).some(Boolean))
      return undefined;
    if (hasOpenAiShape(entry.message)) return undefined;
    const path = messagePath(entry);
    const removal = (): Fix => ({ title: t.removeEmptyMessage, edits: [remove(path)] });
    const apiError = `${dotted(path)}: all messages must have non-empty content except for the optional final assistant message`;
    if (isSystem)
      return {
        path,
        message: t.emptySystem,
        apiError,
        fix: removal,
      };
    if (entry.role !== 'user') {
      const message = t.emptyAssistant;
      return ({ pairing }) =>
        entry !== pairing.entries.at(-1) && { path, severity: 'warning', message, apiError, fix: removal };
    }
    // Where the results are what is missing from it, that is the fault.
    if (round.unanswered.length > 0) return undefined;
    return {
      path,
      message: t.emptyUser,
      apiError,
      fix: () =>
        round.followUpBlocks.some(({ block }) => block.text !== '')
          ? removal()
          : replaceWith(t.addPlaceholderText, [...path, 'content'], t.placeholderText),
    };
  },
};
