import { useEffect } from 'react';
import { isComposing } from '@/components/ui/keys';
import { COMMAND_GROUPS, runCommand } from './commands';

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
  // Caps Lock gives a capital without Shift.
  const typed = event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  const pressed = modified ? `Mod+${typed}` : typed;
  const command = Object.values(COMMAND_GROUPS)
    .flat()
    .find(({ key, otherKey }) => key === pressed || otherKey === pressed);
  if (!command) return;
  event.preventDefault();
  runCommand(command);
}

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
