import { useSyncExternalStore } from 'react';
import { THEME_KEY } from './theme-script';

const PREFERS_DARK = '(prefers-color-scheme: dark)';

function isDark(): boolean {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === 'dark' : matchMedia(PREFERS_DARK).matches;
}

function subscribe(onChange: () => void): () => void {
  const system = matchMedia(PREFERS_DARK);
  const chosen = new MutationObserver(onChange);
  system.addEventListener('change', onChange);
  chosen.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return () => {
    system.removeEventListener('change', onChange);
    chosen.disconnect();
  };
}

export const useIsDark = (): boolean => useSyncExternalStore(subscribe, isDark, () => false);

/** Choosing the theme that the system already has goes back to following the system. */
export function toggleTheme(): void {
  const other = isDark() ? 'light' : 'dark';
  const theme = isDark() === matchMedia(PREFERS_DARK).matches ? other : '';
  document.documentElement.dataset.theme = theme;
  if (!process.env.LOOPSTEP_REPORT) localStorage.setItem(THEME_KEY, theme);
}
