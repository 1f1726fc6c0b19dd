import { useEffect } from 'react';
import { isComposing } from '@/components/ui/keys';
import { COMMANDS } from './commands';

const TEXT_FIELDS = 'input:not([type=checkbox]), textarea, select, [contenteditable], .monaco-editor';
const OVERLAYS = 'dialog[open], :popover-open:not([popover=manual])';

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event) || document.querySelector(OVERLAYS)) return;
  // AltGr, which some layouts need for brackets, reports itself as Ctrl and Alt.
  const modified = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (event.altKey && !event.ctrlKey) return;
  const field = event.target instanceof Element ? event.target.closest<HTMLElement>(TEXT_FIELDS) : null;
  if (field && !modified) {
    // The way from a field back to the one-key shortcuts.
    if (event.key === 'Escape') field.blur();
    return;
  }
  const command = COMMANDS.find(({ key }) => key === (modified ? `Mod+${event.key}` : event.key));
  if (!command) return;
  event.preventDefault();
  void command.run();
}

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
