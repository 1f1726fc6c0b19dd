import { afterEach, expect, test, vi } from 'vitest';
import { keyLabel } from './keys';

afterEach(() => vi.unstubAllGlobals());

test.each([
  ['Macintosh', '⌘ ⇧ ↵'],
  ['Windows NT 10.0', 'Ctrl ⇧ ↵'],
])('on %s the key is %s', (userAgent, label) => {
  vi.stubGlobal('navigator', { userAgent });
  expect(keyLabel('Mod+Shift+Enter')).toBe(label);
});
