import { useEffect } from 'react';
import { isComposing } from '@/components/ui/keys';
import { COMMAND_GROUPS, PALETTE_KEY, runCommand } from './commands';

const TEXT_FIELDS = 'input:not([type=checkbox]), textarea, select, [contenteditable], .monaco-editor';
const OVERLAYS = 'dialog[open], :popover-open';

/** A longer pause between two keys ends a run of typing. */
const TYPING_PAUSE_MS = 1000;

const COMMANDS = new Map(
  Object.values(COMMAND_GROUPS)
    .flat()
    .flatMap((command) => [command.key, command.otherKey].map((key) => [key, command] as const)),
);

const fieldOf = ({ target }: Event): HTMLElement | null =>
  target instanceof Element ? target.closest<HTMLElement>(TEXT_FIELDS) : null;

/** As `Command.key` has it. The event that autofill sends has no key. */
function nameOf({ key = '', ctrlKey, metaKey, altKey, shiftKey }: Partial<KeyboardEvent>): string {
  // Caps Lock gives a capital without Shift.
  const name = key.length === 1 && !shiftKey ? key.toLowerCase() : key;
  // AltGr, which some layouts need for brackets, reports itself as Ctrl and Alt.
  if (altKey) return ctrlKey ? name : `Alt+${name}`;
  return ctrlKey || metaKey ? `Mod+${shiftKey ? 'Shift+' : ''}${name}` : name;
}

function runShortcut(event: KeyboardEvent): void {
  if (isComposing(event) || document.querySelector(OVERLAYS)) return;
  const pressed = nameOf(event);
  const field = fieldOf(event);
  // The way from a field back to the one-key shortcuts. The code editor prevents its default, even unused.
  if (field && pressed === 'Escape') return field.blur();
  if (event.defaultPrevented || (field && !pressed.startsWith('Mod+'))) return;
  const command = COMMANDS.get(pressed);
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  runCommand(command);
}

/**
 * Drops text that has missed its field, before a letter of it is taken for a shortcut or a space presses the
 * button that has the focus. It has missed if the field has gone, or if a letter that is no shortcut came just before.
 */
function dropStrayTyping(signal: AbortSignal): void {
  let lastField: HTMLElement | null = null;
  let lastLetterAt = -Infinity;
  let isProse = false;
  const forget = (): void => {
    lastField = null;
    lastLetterAt = -Infinity;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const pressed = nameOf(event);
    const presses = pressed === ' ' || pressed === 'Enter';
    // A key that is held down would go on to whatever takes the place of the dialog or field that it ended.
    if (event.repeat && (event.key === 'Escape' || event.key === 'Enter') && (!presses || !fieldOf(event)))
      return drop(event);
    const field = fieldOf(event);
    if (field) {
      forget();
      if (pressed !== 'Escape' && !field.closest(OVERLAYS)) lastField = field;
    } else if (pressed.length === 1 || presses) {
      const followsLetter = event.timeStamp - lastLetterAt < TYPING_PAUSE_MS;
      const hasLostField = lastField?.isConnected === false && event.target === document.body;
      isProse =
        hasLostField || (followsLetter && (isProse || presses)) || !(presses || COMMANDS.has(pressed));
      if (isProse || !presses) lastLetterAt = event.timeStamp;
      if (isProse) drop(event);
    } else if (/^(Escape|Tab|Arrow)/.test(pressed)) forget();
  };
  addEventListener('keydown', onKeyDown, { capture: true, signal });
  addEventListener('pointerdown', forget, { capture: true, signal });
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function useShortcuts(): void {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    dropStrayTyping(signal);
    // The code editor would take this one for the start of a chord. Its own use of any other key comes first.
    addEventListener('keydown', (event) => nameOf(event) === PALETTE_KEY && runShortcut(event), {
      capture: true,
      signal,
    });
    addEventListener('keydown', runShortcut, { signal });
    return () => listening.abort();
  }, []);
}
