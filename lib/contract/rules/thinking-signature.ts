import { typeOf } from '@/lib/protocol/blocks';
import { call, exchange, result, THINKING } from '../examples';
import { setField } from '../fixes';
import { blockPath, dotted } from '../path';
import { apiPath } from '../phrases';
import { dropBlocks } from '../results';
import type { Site } from '../rounds';
import type { RuleFindings, Rule } from '../rule';

export const thinkingSignature: Rule = {
  id: 'thinking-signature',
  severity: 'error',
  summary: 'Thinking goes back with the `signature`, or the `data`, that came with it.',
  cause:
    'Storage kept only the text, the stream reader ignores `signature_delta`, or the thinking came from another provider.',
  wording: [
    'signature: Field required',
    'thinking: Field required',
    'Invalid signature in thinking block',
    'Invalid data in redacted_thinking block',
    'data: Field required',
  ],
  example: exchange([{ ...THINKING, signature: undefined }, call()], [result()]),

  block: {
    thinking: (site, round) => unsigned(site, 'signature', round.followUp.length === 0) ?? textless(site),
    redacted_thinking: (site, round) => unsigned(site, 'data', round.followUp.length === 0),
  },
};

function unsigned(site: Site, key: string, isLast: boolean): RuleFindings {
  const value = site.block[key];
  if (value && typeof value === 'string') return undefined;
  const path = blockPath(site);
  return {
    path,
    message: `This block has lost its \`${key}\`, which nothing can restore.`,
    apiError:
      value === undefined
        ? `${apiPath(path, site.block.type, key)}: Field required`
        : `${dotted(path)}: Invalid \`${key}\` in \`${typeOf(site.block)}\` block`,
    // A stream that stops early leaves its last block so.
    ending: isLast && value === '',
    fix: () => dropBlocks('Remove the thinking', [site]),
  };
}

function textless(site: Site): RuleFindings {
  return (
    typeof site.block.thinking !== 'string' && {
      path: blockPath(site),
      message: 'This block has no `thinking` text. The field is needed even when it is empty.',
      apiError: `${apiPath(blockPath(site), 'thinking', 'thinking')}: Field required`,
      fix: () => setField(blockPath(site, 'thinking'), ''),
    }
  );
}
