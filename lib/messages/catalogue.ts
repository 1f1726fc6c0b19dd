import { createI18n, transform, type Translations } from '@nanostores/i18n';
import { atom } from 'nanostores';
import { formatCount } from '@/lib/util/count';

/** Each language under its own name. */
export const LANGUAGES = { en: 'English', 'zh-TW': '繁體中文' };

export type Language = keyof typeof LANGUAGES;

/** The language of every message. The command line never changes it. */
export const spoken = atom<Language>('en');

/** The library's own. Its listeners would run before the messages have changed, so others listen to `spoken`. */
export const locale = atom<Language>('en');

/** It has nothing to get: `speak` fetches a language whole beforehand, so that no screen is half translated. */
export const i18n = createI18n(locale, { get: async () => ({}) });

/** One part of the catalogue. It is always in the language now spoken, so read a message where it is shown. */
export function messages<Part extends Translations>(name: string, english: Part): Readonly<Part> {
  const part = { ...english };
  i18n(name, english).subscribe((translated) => Object.assign(part, translated));
  return part;
}

/** The message for a code that may have none. */
export function lookUp(part: object, key: string): string | undefined {
  return (part as Partial<Record<string, string>>)[key];
}

/** For a cache that holds messages: each language has its own. */
export function perLanguage<Cache>(create: () => Cache): () => Cache {
  const caches: Partial<Record<Language, Cache>> = {};
  return () => (caches[spoken.get()] ??= create());
}

/** A translation has every key of the English part, and no other. */
export type Translated<Part> = { readonly [Key in keyof Part]: Part[Key] extends string ? string : Template };

/** A text with `{gaps}`, or one for each form of `{count}` that the language has. */
type Template = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });

type Gaps<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Gaps<Rest> : never;

type Values<Given> = Given extends string
  ? Record<Gaps<Given>, string | number>
  : Record<Gaps<Given[keyof Given]>, string | number> & { count: number };

const pluralRules: Record<string, Intl.PluralRules> = {};

/**
 * A message with gaps. `{count}` is written with separators. The library's own `params` is not used, since it
 * would read `$&` and `{gaps}` inside a value, and values are often the user's text.
 */
export const fill = transform((language, template, values: Record<string, string | number>) => {
  const forms = typeof template === 'string' ? { other: template } : (template as Exclude<Template, string>);
  const form = (pluralRules[language] ??= new Intl.PluralRules(language)).select(Number(values.count));
  return (forms[form] ?? forms.other).replace(/\{(\w+)\}/g, (_, name: string) =>
    name === 'count' ? formatCount(Number(values.count)) : String(values[name]),
  );
}) as unknown as <const Given extends Template>(template: Given) => (values: Values<Given>) => string;
