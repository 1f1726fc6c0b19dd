import { blocksOf, contentBlocks, isBlock, partOf } from '@/lib/protocol/blocks';
import { asObject, asString, withFields } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { insert, remove, set, type Fix } from '../edits';
import { effortOf, hasNoContent } from '../blocks';
import { QUESTION } from '../examples';
import { dotted, messagePath } from '../path';
import { continuesThread, type CheckedRequest } from '../request';
import type { RuleFindings, Rule } from '../rule';

export const systemMessage: Rule = {
  id: 'system-message',
  severity: 'error',
  summary:
    'A `system` message with content is never first. It follows a user message or a server result, comes before an assistant message or last, and needs a model from 4.8 on. One that only sets the effort may stand anywhere.',
  cause:
    'The system prompt was put in `messages`, as for OpenAI’s API, or a note was inserted in the middle of a turn.',
  wording: ["role 'system'", "top-level 'system' parameter", 'Unexpected role "system"'],
  example: { messages: [{ role: 'system', content: 'Be brief.' }, QUESTION] },

  // Where the results before it are lost, that is the fault.
  message: (entry, { unanswered }) =>
    entry.role === 'system' &&
    entry.turnStart === entry.index &&
    unanswered.length === 0 &&
    ((request) => checkRun(entry, request)),
};

/** Adjacent system messages count as one. */
function checkRun(first: PairedMessage, request: CheckedRequest): RuleFindings {
  const { pairing, model, params } = request;
  const turn = pairing.turnAt(first.index);
  // One that carries only settings is not bound by these rules.
  const run = turn.filter(({ message }) => !hasNoContent(message));
  if (!run[0]) return undefined;
  const before = pairing.entries[first.index - 1];
  const after = pairing.entries[first.index + turn.length];
  const path = messagePath(run[0]);
  if (!before) {
    return (
      !continuesThread(request) && {
        path,
        message: 'The first system prompt goes in the request’s `system` field.',
        apiError: `${dotted(path)}: use the top-level 'system' parameter for the initial system prompt`,
        fix: () => lift(run, request),
      }
    );
  }
  const unsupported = {
    path,
    apiError: "role 'system' is not supported on this model",
    fix: () => lift(run, request),
  };
  if (model && model.generation <= 4.7)
    return { ...unsupported, message: `\`${asString(params.model)}\` takes no system messages.` };

  const follows = before.role !== 'assistant' || partOf(blocksOf(before.message).at(-1)) === 'server-result';
  if (!follows || after?.role === 'user') {
    const complaint = follows
      ? "must precede an 'assistant' message or end the array"
      : "must follow a 'user' message or an 'assistant' message ending in a server tool result";
    return {
      path,
      message: `A system message cannot ${follows ? 'come before a user message' : 'follow this assistant message'}.`,
      apiError: `${dotted(path)}: role 'system' ${complaint}`,
      fix: () =>
        after?.role === 'user'
          ? moveTo(after.index + pairing.turnAt(after.index).length, run)
          : lift(run, request),
    };
  }
  const isInDoubt = !model || model.id === 'claude-sonnet-5';
  return (
    isInDoubt &&
    !request.lacksSetup && {
      ...unsupported,
      severity: 'warning',
      message: 'It is not certain that this model takes system messages.',
    }
  );
}

function moveTo(index: number, run: readonly PairedMessage[]): Fix {
  return {
    title: 'Move it after the user’s turn',
    edits: [
      ...run.map((entry) => remove(messagePath(entry))),
      insert(
        ['messages', index],
        run.map(({ message }) => message),
      ),
    ],
  };
}

function lift(run: readonly PairedMessage[], { params }: CheckedRequest): Fix {
  const blocks = run.flatMap(({ message }) => blocksOf(message));
  const texts = blocks.filter((block) => isBlock(block, 'text'));
  const prompt =
    run.length === 1 && run[0]?.index === 0 && !params.system && asObject(run[0].message).content;
  return {
    title: 'Move it to the `system` field',
    edits: [
      ...run.map((entry) =>
        effortOf(entry.message) === undefined
          ? remove(messagePath(entry))
          : set(
              messagePath(entry),
              withFields(asObject(entry.message), { content: [], clear_at: undefined }),
            ),
      ),
      typeof prompt === 'string'
        ? set(['system'], prompt)
        : insert(['system', contentBlocks(params.system || undefined).length], texts),
    ],
    dropped: texts.length < blocks.length ? ['the blocks of that system message that are not text'] : [],
  };
}
