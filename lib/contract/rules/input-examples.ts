import { asList, asObject } from '@/lib/protocol/json';
import { schemaMismatches } from '@/lib/protocol/schema';
import { kindOf } from '@/lib/protocol/tools';
import { tool } from '../examples';
import { dropField } from '../fixes';
import { describeMismatch } from '../phrases';
import type { Rule } from '../rule';
import { inputSchemaOf } from '../schemas';

export const inputExamples: Rule = {
  id: 'input-examples',
  severity: 'error',
  summary: 'Each of a tool’s `input_examples` satisfies its schema. Server tools take none.',
  cause: 'The schema changed and the examples did not.',
  wording: ['input_examples'],
  example: { tools: [tool({ input_examples: [{ town: 'Oslo' }] })] },

  tool(definition, toolPath) {
    const examples = asList(asObject(definition).input_examples);
    const path = [...toolPath, 'input_examples'];
    if (examples.length > 0 && kindOf(definition) === 'server') {
      return { path, message: 'A server tool takes no `input_examples`.', fix: () => dropField(path) };
    }
    return examples.map((example, index) => {
      const mismatches = schemaMismatches(inputSchemaOf(definition), example) ?? [];
      // Draft 2020-12 leaves it to the validator whether `format` is enforced.
      const certain = mismatches.find(({ message }) => !message.includes('does not match format'));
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
  },
};
