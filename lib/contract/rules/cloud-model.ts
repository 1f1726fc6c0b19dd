import { textOrJson } from '@/lib/protocol/json';
import { apiModelId } from '@/lib/protocol/models';
import { setField } from '../fixes';
import type { Rule } from '../rule';

export const cloudModel: Rule = {
  id: 'cloud-model',
  severity: 'error',
  summary:
    'The Claude API knows a model only by its own id, not by Bedrock’s, Vertex’s or a gateway’s. Checked in a request that is bound for it.',
  cause: 'The request was written for another platform.',
  wording: ['anthropic', 'global.anthropic', 'us.anthropic', 'eu.anthropic', 'apac.anthropic'].map(
    (prefix) => `not_found_error", "message": "model: ${prefix}`,
  ),
  example: { model: 'global.anthropic.claude-sonnet-4-6' },

  request({ params: { model }, live }) {
    const id = live && apiModelId(model);
    return (
      id !== undefined &&
      id !== model && {
        path: ['model'],
        message: `The Claude API knows \`${textOrJson(model)}\` as \`${id}\`.`,
        apiError: `{"type":"not_found_error","message":"model: ${textOrJson(model)}"}`,
        fix: () => setField(['model'], id),
      }
    );
  },
};
