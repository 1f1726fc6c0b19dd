import { asList, asObject, asString } from '@/lib/protocol/json';
import { propertiesOf } from '@/lib/protocol/schema';
import { BUILT_INS } from './built-in';
import { kindsFor } from './clues';
import { isKind, isLookupVerb, type Mention, type MentionKind } from './mentions';
import type { Offer } from './offers';
import { stemsOf, topicOf } from './words';

const WEIGHT = { name: 3, builtIn: 2.5, description: 1, parameter: 1, lookupVerb: 0.3, synonymShare: 0.8 };
export const DESCRIPTION_CHARACTERS_READ = 600;
const OPTIONS_READ = 20;

/** The scores that a word earns as a synonym of one in a description, as that word itself, and by a tool's name. */
export const RELEVANT = 0.8;
export const DESCRIBED = 1;
export const NAMED = 2;

/** What a tool's definition says, read once. */
interface Profile {
  /** What each stem and topic says for it. */
  readonly weights: ReadonlyMap<string, number>;
  readonly nameStems: readonly string[];
  /** Those of its name and description. */
  readonly topics: ReadonlySet<string>;
  /** The kind of mention that suits each parameter best. */
  readonly takes: ReadonlySet<MentionKind | undefined>;
}

const profiles = new WeakMap<object, Profile>();

const descriptionOf = ({ definition }: Offer): string =>
  asString(definition.description).slice(0, DESCRIPTION_CHARACTERS_READ);

export function profileOf(offer: Offer): Profile {
  const { label, definition, family } = offer;
  const known = profiles.get(definition);
  if (known) return known;
  const weights = new Map<string, number>();
  const raise = (key: string, weight: number): unknown =>
    weights.set(key, Math.max(weights.get(key) ?? 0, weight));
  const add = (stems: readonly string[], weight: number): void => {
    for (const stem of stems) {
      raise(stem, isLookupVerb(stem) && family !== 'web_search' ? WEIGHT.lookupVerb : weight);
      const topic = topicOf(stem);
      if (topic) raise(topic, weight * WEIGHT.synonymShare);
    }
  };
  const [nameStems, described] = [stemsOf(label), stemsOf(descriptionOf(offer))];
  if (family) add(stemsOf(BUILT_INS[family].about), WEIGHT.builtIn);
  if (!family || family === 'mcp_toolset') add(nameStems, WEIGHT.name);
  add(described, WEIGHT.description);
  const takes = new Set<MentionKind | undefined>();
  for (const [name, schema] of Object.entries(propertiesOf(definition.input_schema))) {
    const options = asList(asObject(schema).enum).slice(0, OPTIONS_READ).map(asString);
    add(stemsOf([name, ...options].join(' ')), WEIGHT.parameter);
    takes.add(kindsFor({ name, schema: asObject(schema) })[0]);
  }
  const topics = new Set([...nameStems, ...described].map((stem) => topicOf(stem) ?? stem));
  const profile = { weights, nameStems, topics, takes };
  profiles.set(definition, profile);
  return profile;
}

/** How much one word of the prompt says for a tool. */
export function weightOf(offer: Offer, stem: string): number {
  const { weights } = profileOf(offer);
  return Math.max(weights.get(stem) ?? 0, weights.get(topicOf(stem) ?? '') ?? 0);
}

/** Whether the tool's name or description has the word or a synonym. Its parameters do not count. */
export const isAbout = (offer: Offer, stem: string): boolean =>
  profileOf(offer).topics.has(topicOf(stem) ?? stem);

function scoreOf(offer: Offer, stems: readonly string[], mentions: readonly Mention[] = []): number {
  const takes = offer.family && BUILT_INS[offer.family].takes;
  const byMention = mentions.some((mention) => isKind(mention, takes)) ? WEIGHT.builtIn : 0;
  return [...new Set(stems)].reduce((sum, stem) => sum + weightOf(offer, stem), byMention);
}

/** Best first. Of two that score alike, the one with less in its name that was not asked for. */
export function ranked(
  offers: readonly Offer[],
  stems: readonly string[],
  mentions: readonly Mention[],
  least: number,
): Offer[] {
  const unasked = (offer: Offer): number =>
    profileOf(offer).nameStems.filter((stem) => !stems.includes(stem) && !isLookupVerb(stem)).length;
  return offers
    .map((offer) => ({ offer, score: scoreOf(offer, stems, mentions) }))
    .filter(({ score }) => score >= least)
    .map(({ offer, score }) => ({ offer, score: score - unasked(offer) * WEIGHT.lookupVerb }))
    .sort((a, b) => b.score - a.score)
    .map(({ offer }) => offer);
}

/** Whether the tool's name says that it only reads. */
export const isLookup = (offer: Offer): boolean => profileOf(offer).nameStems.some(isLookupVerb);
