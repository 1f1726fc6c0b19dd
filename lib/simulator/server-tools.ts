import { serverResultType, textBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, textOrJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { SIMULATED } from '@/lib/protocol/simulated';
import { TODAY } from './quantities';
import type { Offer } from './offers';
import { phrasesFor, type Phrases } from './phrases';
import { planFor, type Context } from './plan';
import { shorten, wordsIn } from './words';

export interface ServerRun {
  readonly call: JsonObject;
  readonly offer: Offer | undefined;
  readonly context: Context;
  /** How many calls to this tool have run in this response. */
  readonly uses: number;
  /** What a script, or the calls that the code made, has it find. */
  readonly finding: Json | undefined;
}

const HOSTS = ['example.com', 'example.org', 'example.net'];
const MOST_TOOLS_FOUND = 5;

/** The block that answers a server call. Nothing is searched, fetched or run, and each result says so. */
export function serverResult(run: ServerRun): JsonObject {
  const { call, offer, uses } = run;
  const type = serverResultType(call);
  const limit = offer?.definition.max_uses;
  const content =
    typeof limit === 'number' && uses >= limit
      ? { type: `${type}_error`, error_code: 'max_uses_exceeded' }
      : contentOf(type, run);
  return { type, tool_use_id: call.id, content, ...(type === 'mcp_tool_result' && { is_error: false }) };
}

function contentOf(type: string, { call, offer, context, finding }: ServerRun): Json {
  const input = asObject(call.input);
  const phrases = phrasesFor(context.situation.prompt);
  const textOr = (invented: string): string => (finding === undefined ? invented : textOrJson(finding));
  switch (type) {
    case 'web_search_tool_result':
      return searchResults(asString(input.query), finding, offer, phrases);
    case 'web_fetch_tool_result': {
      const data = textOr(phrases.page);
      const source = { type: 'text', media_type: 'text/plain', data };
      const content = { type: 'document', source, title: phrases.pageTitle };
      return { type: 'web_fetch_result', url: input.url, retrieved_at: `${TODAY}T09:00:00Z`, content };
    }
    case 'code_execution_tool_result':
    case 'bash_code_execution_tool_result': {
      const stdout = `${textOr(phrases.output)}\n`;
      return { type: type.replace('_tool', ''), stdout, stderr: '', return_code: 0, content: [] };
    }
    case 'text_editor_code_execution_tool_result': {
      const content = textOr(phrases.file);
      return { type: 'text_editor_code_execution_view_result', file_type: 'text', content };
    }
    case 'tool_search_tool_result': {
      const names = new Set(
        planFor(context).flatMap((step) => (step.offer.isHidden ? [step.offer.label] : [])),
      );
      const references = [...names].map((tool_name) => ({ type: 'tool_reference', tool_name }));
      return {
        type: 'tool_search_tool_search_result',
        tool_references: references.slice(0, MOST_TOOLS_FOUND),
      };
    }
    case 'advisor_tool_result':
      return { type: 'advisor_result', text: textOr(phrases.advice) };
    case 'mcp_tool_result':
      return [textBlock(textOr(phrases.mcpResult))];
    default:
      return { type: `${type}_error`, error_code: 'unavailable' };
  }
}

function searchResults(
  query: string,
  finding: Json | undefined,
  offer: Offer | undefined,
  phrases: Phrases,
): Json[] {
  const invented = phrases.searchTitles(shorten(query, 80));
  const titles = finding === undefined ? invented : [finding].flat().map((title) => textOrJson(title));
  const blocked = asList(offer?.definition.blocked_domains);
  const hosts = HOSTS.filter((host) => !blocked.includes(host));
  return titles.map((title, index) => {
    const slug = wordsIn(title.toLowerCase()).map((word) => encodeURIComponent(word.text));
    return {
      type: 'web_search_result',
      url: `https://${hosts[index % hosts.length] ?? 'search.example'}/${slug.slice(0, 6).join('-')}`,
      title: title + phrases.simulated,
      encrypted_content: `${SIMULATED}_${index}`,
      page_age: null,
    };
  });
}
