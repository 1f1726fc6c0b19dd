import { mendForLive } from '@/lib/contract/live';
import { simulatedContent } from '@/lib/contract/rules/simulated-content';
import type { Conversation } from '@/lib/conversation/conversation';
import { OFFICIAL_API } from '@/lib/local-api/server';
import { stringifyJson } from '@/lib/protocol/json';
import { lines } from './literal';
import { requestToExport } from './request';

const header = (text: string): string => `  -H '${text.replace(/\s+/g, ' ').replaceAll("'", "'\\''")}' \\`;

/** The request that is due, or else the last one sent, less what the simulator made up and the API would refuse. */
export function toCurl(conversation: Conversation): string {
  const mended = mendForLive(conversation, ({ rule }) => rule === simulatedContent.id);
  const {
    body,
    betas = [],
    version,
  } = requestToExport(mended.conversation, ({ role }) => role !== 'assistant');
  return lines(
    mended.changes.length > 0 && '# What the simulator made up is left out, since the API would refuse it.',
    `curl -sS "\${ANTHROPIC_BASE_URL:-${OFFICIAL_API}}/v1/messages" \\`,
    '  -H "x-api-key: $ANTHROPIC_API_KEY" \\',
    header('content-type: application/json'),
    header(`anthropic-version: ${version}`),
    betas.length > 0 && header(`anthropic-beta: ${betas.join(',')}`),
    // The shell expands nothing in a quoted here-document, and no line of JSON can be its end marker.
    "  --data-binary @- <<'JSON'",
    stringifyJson(body, 2),
    'JSON',
  );
}
