export const LANGUAGES = { en: 'English', 'zh-TW': '繁體中文' };

export type Language = keyof typeof LANGUAGES;

/** Markdown in every language, so that a missing translation is a type error. */
export type Text = Readonly<Record<Language, string>>;

export const t = (en: string, zhTW: string): Text => ({ en, 'zh-TW': zhTW });

/** Code reads the same in every language. */
export const code = (source: string): Text => t(`\`${source}\``, `\`${source}\``);

/** The first of a browser's languages that the lessons come in. Any Chinese gets the Chinese that there is. */
export function preferredLanguage(tags: readonly string[]): Language {
  return tags
    .find((tag) => /^(?:en|zh)\b/i.test(tag))
    ?.toLowerCase()
    .startsWith('zh')
    ? 'zh-TW'
    : 'en';
}
