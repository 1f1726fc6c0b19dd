import { useEffect, useSyncExternalStore } from 'react';
import { spoken, type Language } from '@/lib/messages/catalogue';
import { speak } from '@/lib/messages/speak';
import { notifyError } from './notices';

const onChange = (listener: () => void): (() => void) => spoken.listen(listener);

/** The language of the catalogue's messages. A component that calls this is drawn again when it changes. */
export const useSpokenLanguage = (): Language =>
  useSyncExternalStore(
    onChange,
    () => spoken.get(),
    (): Language => 'en',
  );

/** Puts the interface in a language for as long as a page is open. Elsewhere it is in English. */
export function useSpeaking(language: Language): Language {
  const current = useSpokenLanguage();
  useEffect(() => {
    speak(language).catch(notifyError);
  }, [language]);
  useEffect(() => () => void speak('en'), []);
  useEffect(() => {
    document.documentElement.lang = current;
    return () => void (document.documentElement.lang = 'en');
  }, [current]);
  return current;
}
