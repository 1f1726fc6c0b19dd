import type { ReactNode } from 'react';
import { LANGUAGES, type Language } from '@/lib/messages/catalogue';
import t from '@/lib/messages/en/lessons';
import { chooseLanguage, useLanguage } from '@/lib/store/lesson/progress';

export function LanguageSwitch(): ReactNode {
  const language = useLanguage();
  return (
    <select
      aria-label={t.language}
      className="field w-auto! shrink-0"
      value={language}
      onChange={(event) => chooseLanguage(event.target.value as Language)}
    >
      {Object.entries(LANGUAGES).map(([tag, name]) => (
        <option key={tag} value={tag} lang={tag}>
          {name}
        </option>
      ))}
    </select>
  );
}
