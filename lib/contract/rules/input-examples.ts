import { asList, asObject } from '@/lib/protocol/json';
import { kindOf } from '@/lib/protocol/tools';
import { tool } from '../examples';
import { dropField } from '../fixes';
import { describeMismatch, unchecked } from '../phrases';
import type { Rule } from '../rule';
import { inputSchemaOf } from '../schemas';
import { requestValidator } from '../validator';

export const inputExamples: Rule = {
  id: 'input-examples',
  severity: 'error',
  summary: 'Each of a tool’s `input_examples` satisfies its schema. Server tools take none.',
  cause: 'The schema changed and the examples did not.',
  wording: ['input_examples'],
  example: { tools: [tool({ input_examples: [{ town: 'Oslo' }] })] },

  request({ tools }) {
    const validate = requestValidator();
    return tools.map((definition, toolIndex) => {
      const examples = asList(asObject(definition).input_examples);
      const path = ['tools', toolIndex, 'input_examples'];
      if (examples.length > 0 && kindOf(definition) === 'server') {
        return { path, message: 'A server tool takes no `input_examples`.', fix: () => dropField(path) };
      }
      const schema = inputSchemaOf(definition);
      if (!schema) return undefined;
      return examples.map((example, index) => {
        const { mismatches, whyUnchecked } = validate(schema, example);
        if (!mismatches) {
          return unchecked([...path, index], `This example could not be checked, since ${whyUnchecked}.`);
        }
        // Draft 2020-12 leaves it to the validator whether `format` is enforced.
        const certain = mismatches.find(({ keyword }) => keyword !== 'format');
        const mismatch = certain ?? mismatches[0];
        return (
          mismatch && {
            path: [...path, index],
            severity: certain ? 'error' : 'warning',
            message: `This example breaks the schema. ${describeMismatch(mismatch)}`,
            fix: () => ({ ...dropField([...path, index]), title: 'Remove the example' }),
          }
        );
      });
    });
  },
};
