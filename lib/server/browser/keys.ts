/** Claude names keys as xdotool does. By lower-case name without underscores, what Playwright calls them. */
const KEY_NAMES = new Map([
  ...['Alt', 'Backspace', 'Control', 'Delete', 'End', 'Enter', 'Escape', 'Home', 'Insert', 'Meta', 'Minus']
    .concat(['PageDown', 'PageUp', 'Shift', 'Space', 'Tab', 'Comma', 'Period', 'Slash', 'Equal', 'CapsLock'])
    .concat(['Backslash', 'BracketLeft', 'BracketRight', 'Semicolon'])
    .map((name) => [name.toLowerCase(), name] as const),
  ...['Up', 'Down', 'Left', 'Right'].map((side) => [side.toLowerCase(), `Arrow${side}`] as const),
  ...Object.entries({
    cmd: 'ControlOrMeta',
    command: 'ControlOrMeta',
    ctrl: 'Control',
    del: 'Delete',
    esc: 'Escape',
    kpenter: 'Enter',
    next: 'PageDown',
    option: 'Alt',
    plus: '+',
    prior: 'PageUp',
    return: 'Enter',
    super: 'Meta',
    win: 'Meta',
  }),
]);

/** "ctrl+shift+Page_Up" gives Control, Shift and PageUp. */
export function keysOf(chord: string | null | undefined): string[] {
  const names = chord?.trim() ? chord.trim().split(/(?<=[^+])\+/) : [];
  const keys = names.map(
    (name) => KEY_NAMES.get(name.toLowerCase().replace(/_[lr]$|_/g, '')) ?? name.replace(/^f(?=\d)/, 'F'),
  );
  // Playwright applies Shift to a letter only where it is named by its place on the keyboard.
  return keys.includes('Shift')
    ? keys.map((key) => (/^[a-z]$/.test(key) ? `Key${key.toUpperCase()}` : key))
    : keys;
}
