import type { Conversation } from '@/lib/conversation/conversation';
import { storiesIn } from '@/lib/conversation/story';
import { packLink } from '@/lib/formats/export/link';
import { labelOf } from '@/lib/protocol/tools';
import { cut } from '@/lib/util/cut';
import type { Redaction } from './redact';
import type { Term } from './terms';

/** What the page shows before anything is written. It stays small, however large the conversation is. */
export interface Preview extends Pick<Redaction, 'unmatched' | 'unsearched'> {
  readonly matches: readonly ListedMatch[];
  readonly title: string;
  readonly branches: readonly string[];
  readonly messages: number;
  readonly tools: readonly string[];
  readonly notes: number;
  readonly hasMocks: boolean;
  readonly hasState: boolean;
  /** Undefined where the conversation is too long for a link. */
  readonly packedLink?: string;
}

export interface ListedMatch {
  readonly kind: Term['kind'];
  /** Of a key, only how it begins, since a screen may be shared too. */
  readonly value: string;
  readonly placeholder?: string;
  readonly count: number;
  readonly places: readonly string[];
  readonly morePlaces: number;
}

const PLACES_LISTED = 4;
const LONGEST_VALUE = 120;

export async function previewOf({
  conversation,
  matches,
  unmatched,
  unsearched,
}: Redaction): Promise<Preview> {
  return {
    ...contentsOf(conversation),
    unmatched,
    unsearched,
    packedLink: await packLink(conversation),
    matches: matches.map(({ kind, value, placeholder, count, places }) => {
      const shown = kind === 'keys' ? Math.min(10, value.length / 3) : kind === 'images' ? 40 : LONGEST_VALUE;
      return {
        kind,
        value: cut(value, shown),
        placeholder,
        count,
        places: [...places].slice(0, PLACES_LISTED),
        morePlaces: Math.max(places.size - PLACES_LISTED, 0),
      };
    }),
  };
}

function contentsOf(conversation: Conversation): Omit<Preview, keyof Redaction> {
  const { title, tree, branches, notes = {} } = conversation;
  const tools = [...branches.map(({ setup }) => setup), ...tree.setups].flatMap((setup) => setup.tools);
  return {
    title,
    branches: storiesIn(conversation).map(({ name }) => name),
    messages: tree.messages.length,
    tools: [...new Set(tools.map(({ definition }) => labelOf(definition)))],
    notes: Object.keys(notes).length,
    hasMocks: tools.some(({ source }) => source?.rules?.length),
    hasState:
      tree.nodes.some(({ changes = {} }) => Object.keys(changes).length > 0) ||
      branches.some(({ edits = {} }) => Object.keys(edits).length > 0),
  };
}
