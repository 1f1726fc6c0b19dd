import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { newConversation } from '@/lib/conversation/conversation';
import { useLocalServer } from '../local-server';
import { library } from '../saving';
import { savedFrom } from './origin';

/** A named file, and the origin that the first release with origins stored for it. It is never regenerated. */
const { name, text, origin } = JSON.parse(readFileSync('e2e/fixtures/version-1.origin.json', 'utf8'));

test('a file is still known by the origin that an earlier release stored', async () => {
  const info = { files: [name], upstream: '', hasKey: false, prices: {} };
  useLocalServer.setState({ status: 'connected', info });
  const conversation = newConversation('Trace');
  library.setOrigin(conversation.id, Promise.resolve(origin));
  await library.save(conversation);

  const known = await savedFrom([{ name, blob: new Blob([text]) }]);
  expect(known.get(0)?.id).toBe(conversation.id);
  await library.close();
});
