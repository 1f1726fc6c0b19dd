import t from '@/lib/messages/en/findings';
import { isObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { plural } from '@/lib/util/count';
import { call, exchange, result } from '../examples';
import { blockPath } from '../path';
import { describeMismatch, unchecked } from '../phrases';
import type { RuleFinding, Rule } from '../rule';
import { inputSchemaOf } from '../schemas';
import { callsByName } from '../tool-uses';
import { requestValidator } from '../validator';

/** Of a tool's calls that break its schema, how many of the latest are reported. */
const REPORTED_PER_TOOL = 200;

export const inputMismatch: Rule = {
  id: 'input-mismatch',
  severity: 'warning',
  get summary() {
    return t.mismatchSummary;
  },
  get cause() {
    return t.mismatchCause;
  },
  example: exchange([call({ input: { town: 'Oslo' } })], [result()]),

  request(request) {
    const validate = requestValidator();
    return [...callsByName(request)].map(([name, calls]) => {
      const schema = inputSchemaOf(request.toolsByName.get(name));
      if (!schema) return undefined;
      const findings: RuleFinding[] = [];
      const open: [Call, why: string][] = [];
      for (const made of calls.toReversed()) {
        if (findings.length === REPORTED_PER_TOOL) break;
        if (!isObject(made.block.input)) continue;
        const { mismatches, whyUnchecked } = validate(schema, made.block.input);
        if (!mismatches) open.push([made, whyUnchecked]);
        else if (mismatches[0]) {
          const message = t.breaksSchema({ name, mismatch: describeMismatch(mismatches[0]) });
          findings.push({ path: blockPath(made, 'input'), message });
        }
      }
      if (!open[0]) return findings;
      const [latest, why] = open[0];
      const others = open.length > 1 ? ` Nor could ${plural(open.length - 1, 'earlier input')}.` : '';
      const message = `This input could not be checked against the schema of \`${name}\`, since ${why}.${others}`;
      return [findings, unchecked(blockPath(latest, 'input'), message)];
    });
  },
};
