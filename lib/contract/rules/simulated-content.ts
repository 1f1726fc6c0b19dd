import { isThinking } from '@/lib/protocol/blocks';
import { asList, asObject, asString } from '@/lib/protocol/json';
import { isSimulated, REDACTED_SIGNATURE, SIMULATED } from '@/lib/protocol/simulated';
import type { Fix } from '../edits';
import { exchange, THINKING } from '../examples';
import { dropField } from '../fixes';
import { blockPath, dotted } from '../path';
import { dropBlocks } from '../results';
import type { Site } from '../rounds';
import type { RuleFinding, Rule, CachedFindings } from '../rule';

/** The simulator takes its own inventions back, so they matter only on the way to the real API. */
const whenLive =
  (finding: RuleFinding): CachedFindings =>
  ({ live }) =>
    live && finding;

export const simulatedContent: Rule = {
  id: 'simulated-content',
  severity: 'warning',
  summary:
    'Thinking signatures, `encrypted_content` and container ids come from the API. Invented ones cannot be sent to it.',
  cause:
    'The block was made by Loopstep’s simulator or another mock, or its opaque value was altered in storage.',
  wording: [
    'Invalid encrypted_content',
    'Invalid encrypted_index',
    'Invalid signature in thinking block',
    'Invalid data in redacted_thinking block',
  ],
  example: exchange([{ ...THINKING, signature: `${SIMULATED}_1` }, 'Rain.'], ['Thanks.']),

  request: ({ live, params: { container } }) =>
    live &&
    isSimulated(asObject(container).id ?? container) && {
      path: ['container'],
      message: 'The simulator invented this container.',
      fix: () => dropField(['container']),
    },

  block: { any: checkBlock },
};

function checkBlock(site: Site): CachedFindings {
  const { block } = site;
  if (site.owner.role !== 'assistant' || block.type === 'tool_use') return undefined;
  if (isThinking(block)) {
    const field = block.type === 'thinking' ? 'signature' : 'data';
    const isRedacted = asString(block[field]).startsWith(REDACTED_SIGNATURE);
    return (
      (isRedacted || isSimulated(block[field])) &&
      whenLive({
        path: blockPath(site),
        message: `${isRedacted ? 'Redaction took the signature of' : 'The simulator wrote'} this thinking, so the API cannot verify it.`,
        apiError: `${dotted(blockPath(site))}: Invalid \`${field}\` in \`${block.type === 'thinking' ? 'thinking' : 'redacted_thinking'}\` block`,
        fix: () => dropBlocks(`Remove the ${isRedacted ? 'unsigned' : 'simulated'} thinking`, [site]),
      })
    );
  }
  if (asList(block.citations).some((citation) => isSimulated(asObject(citation).encrypted_index))) {
    return whenLive({
      path: blockPath(site, 'citations'),
      message: 'These citations point at simulated search results.',
      fix: () => dropField(blockPath(site, 'citations')),
    });
  }
  if (!block.content) return undefined;
  const items = Array.isArray(block.content) ? asList(block.content) : [block.content];
  return (
    items.some((item) => isSimulated(asObject(item).encrypted_content ?? asObject(item).encrypted_stdout)) &&
    whenLive({
      path: blockPath(site),
      message: 'The simulator invented this result, so the API cannot decrypt it.',
      apiError: `${dotted(blockPath(site))}: Invalid \`encrypted_content\` in \`search_result\` block`,
      fix: () => dropWithCall(site),
    })
  );
}

function dropWithCall(site: Site): Fix {
  const made = site.owner.results.find(({ index }) => index === site.index)?.call;
  return dropBlocks('Remove the simulated result and its call', made ? [made, site] : [site]);
}
