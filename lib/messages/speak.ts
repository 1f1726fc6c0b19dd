import type { ComponentsJSON } from '@nanostores/i18n';
import { i18n, locale, spoken, type Language } from './catalogue';

/** English is written where a part of the catalogue is defined, so it arrives with the code that uses it. */
const TRANSLATIONS: Record<Language, () => Promise<ComponentsJSON>> = {
  en: async () => ({}),
  'zh-TW': async () => (await import('./zh-TW')).default,
};

let wanted: Language = 'en';

/** Changes all messages at once, when the language has been fetched. The latest call wins. */
export async function speak(language: Language): Promise<void> {
  wanted = language;
  if (!(language in i18n.cache)) Object.assign(i18n.cache, { [language]: await TRANSLATIONS[language]() });
  if (wanted !== language) return;
  locale.set(language);
  spoken.set(language);
}
