const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa'];

/** The attributes of an element whose text is in this language. Not every browser's `Intl` knows the direction. */
export function writtenIn(lang: string): { lang: string; dir: 'ltr' | 'rtl' } {
  const { script = '' } = new Intl.Locale(lang).maximize();
  return { lang, dir: RIGHT_TO_LEFT.includes(script) ? 'rtl' : 'ltr' };
}
