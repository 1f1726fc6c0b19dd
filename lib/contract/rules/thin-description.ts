import t from '@/lib/messages/en/findings';
import { asObject, asString } from '@/lib/protocol/json';
import { tool } from '../examples';
import type { Rule } from '../rule';
import { inputSchemaOf } from '../schemas';

const MIN_CHARACTERS = 30;

export const thinDescription: Rule = {
  id: 'thin-description',
  severity: 'advice',
  get summary() {
    return t.thinSummary;
  },
  get cause() {
    return t.thinCause;
  },
  example: { tools: [tool({ description: 'Weather.' })] },

  tool(definition, path) {
    const description = asString(asObject(definition).description).trim();
    return (
      inputSchemaOf(definition) !== undefined &&
      description.length < MIN_CHARACTERS && {
        path: description ? [...path, 'description'] : path,
        message: description ? t.thinDescription : t.noDescription,
      }
    );
  },
};
