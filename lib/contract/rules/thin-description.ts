import { asObject, asString } from '@/lib/protocol/json';
import { tool } from '../examples';
import type { Rule } from '../rule';
import { inputSchemaOf } from '../schemas';

const MIN_CHARACTERS = 30;

export const thinDescription: Rule = {
  id: 'thin-description',
  severity: 'advice',
  summary: 'A description says what the tool does, when to use it and what it returns.',
  cause: 'The description was written as a label. It is all that the model knows of the tool.',
  example: { tools: [tool({ description: 'Weather.' })] },

  tool(definition, path) {
    const description = asString(asObject(definition).description).trim();
    return (
      inputSchemaOf(definition) !== undefined &&
      description.length < MIN_CHARACTERS && {
        path: description ? [...path, 'description'] : path,
        message: `${description ? 'This description is very short' : 'This tool has no description'}. Say what it does, when to use it and what it returns.`,
      }
    );
  },
};
