// For the build and for tests. The page is handed what it needs of these.
import { readFileSync } from 'node:fs';
import { LANGUAGES, type Language } from '@/lib/messages/catalogue';
import type { LessonId } from './catalogue';
import type { Lesson } from './file';
import { readLesson } from './read';

export const builtIn = (id: LessonId, language: Language): Lesson =>
  readLesson(readFileSync(`lib/lessons/content/${language}/${id}.md`, 'utf8'));

export function inEachLanguage<Value>(make: (language: Language) => Value): Record<Language, Value> {
  const entries = (Object.keys(LANGUAGES) as Language[]).map((language) => [language, make(language)]);
  return Object.fromEntries(entries) as Record<Language, Value>;
}
