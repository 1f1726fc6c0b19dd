/** Puts the keyboard in the first field in which the loop awaits the user, or in the one for this call. */
export function focusAwaitedField(callId?: string): void {
  const fields = [...document.querySelectorAll<HTMLElement>('[data-timeline] [data-awaits-user]')];
  (fields.find(({ dataset }) => dataset.awaitsUser === callId) ?? fields[0])?.focus();
}

/**
 * A form leaves the page once it is sent, and the focus with it. Whoever was typing means to go on, and their
 * next words must not be taken for shortcuts.
 */
export async function keepTypingAfter(sending: Promise<void>): Promise<void> {
  await sending;
  requestAnimationFrame(() => document.activeElement === document.body && focusAwaitedField());
}
