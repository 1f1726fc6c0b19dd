import { expect, test, vi } from 'vitest';
import { requestWithoutSecrets } from './credentials';

test('what the user wrote for the model is kept, however much it looks like a key', () => {
  const written = {
    stop_sequences: ['Bearer token', 'Bearer TOKEN', 'Bearer token:', '?key=1'],
    context_management: { edits: [{ instructions: 'Leave out each Bearer JWT.' }] },
  };
  const body = { ...written, api_key: 'a', extra_headers: { 'x-trace': 'Bearer abc123' } };
  expect(requestWithoutSecrets(body, { note: vi.fn() })).toEqual({
    ...written,
    extra_headers: { 'x-trace': 'Bearer ' },
  });
});
