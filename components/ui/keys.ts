import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

/** Safari ends the composition before the key event that confirms it, which only key code 229 gives away. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** A key handler for Enter, or with `modified` for Ctrl or ⌘ and Enter. An IME's Enter is left to the IME. */
export function onEnter(action: () => void, { modified = false } = {}): (event: ReactKeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return;
    if (modified && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    action();
  };
}

/** A key such as `Mod+Enter`, as this platform's keyboard has it. */
export function keyLabel(key: string): string {
  const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ ' : 'Ctrl ';
  return key
    .replace(/\b[a-z]$/, (letter) => letter.toUpperCase())
    .replace('Mod+', modifier)
    .replace('Shift+', '⇧ ')
    .replace('Enter', '↵')
    .replace('ArrowLeft', '←')
    .replace('ArrowRight', '→')
    .replace('Escape', 'Esc');
}
