import { textBlock, typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, isList, isObject, textOrJson, type Json } from '@/lib/protocol/json';
import { hasOpenAiShape } from '@/lib/protocol/openai';
import { dropField, replaceWith, setField } from '../fixes';
import { dotted, messagePath } from '../path';
import { kindOfValue, wrongKind } from '../phrases';
import type { Rule } from '../rule';

const ROLES = new Set(['user', 'assistant', 'system']);
const ROLE_SYNONYMS = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['bot', 'assistant'],
]);

const asBlock = (value: Json): Json => (typeOf(value) ? value : textBlock(textOrJson(value)));

export const messageShape: Rule = {
  id: 'message-shape',
  severity: 'error',
  summary:
    'A message is an object with a known `role`, and with `content` that is a string or a list of blocks.',
  cause:
    'A framework’s own message type, a bare string or a whole response was appended where `{ role, content }` belongs.',
  wording: [
    'Unexpected role',
    'Input does not match the expected shape',
    'content: Input should be a valid',
    'content: Field required',
    'role: Field required',
  ],
  example: { messages: [{ role: 'human', content: 'Hello' }] },

  message(entry) {
    const { message, role } = entry;
    const path = messagePath(entry);
    if (!isObject(message)) {
      return {
        path,
        message: `This message is ${kindOfValue(message)}, not an object.`,
        apiError: `${dotted(path)}: Input does not match the expected shape.`,
        fix: () =>
          typeof message === 'string'
            ? replaceWith('Make it a user message', path, { role: 'user', content: message })
            : dropField(path),
      };
    }
    const { content } = message;
    if ((ROLES.has(role) && (typeof content === 'string' || isList(content))) || hasOpenAiShape(message))
      return undefined;
    if (!ROLES.has(role)) {
      const meant = ROLES.has(role.toLowerCase())
        ? role.toLowerCase()
        : ROLE_SYNONYMS.get(role.toLowerCase());
      if (!role) return wrongKind([...path, 'role'], message.role, 'a string');
      return {
        path: [...path, 'role'],
        message: `\`${role}\` is not a role. Use \`user\`, \`assistant\` or \`system\`.`,
        apiError: `messages: Unexpected role "${role}". Allowed roles are "user" or "assistant".`,
        fix: meant ? () => setField([...path, 'role'], meant) : undefined,
      };
    }
    // A system message may carry only settings.
    if (role === 'system' && content === undefined && Object.keys(message).length > 1) return undefined;
    return {
      ...wrongKind([...path, 'content'], content, 'a list'),
      message: `\`content\` is ${kindOfValue(content)}. It must be a string or a list of blocks.`,
      fix() {
        if (content == null) return dropField(path);
        const nested = asString(asObject(content).role) ? asObject(content).content : undefined;
        return replaceWith('Make it a list of blocks', [...path, 'content'], nested ?? [asBlock(content)]);
      },
    };
  },
};
