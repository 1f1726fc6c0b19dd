import { expect, test, vi } from 'vitest';
import { blockFromFile } from './attachments';

const GIF = Buffer.from('GIF89a\x01\0\x01\0', 'latin1');

test('an image is sent as what its bytes are', async () => {
  vi.stubGlobal(
    'FileReader',
    class {
      readAsDataURL() {
        this.result = `data:;base64,${GIF.toString('base64')}`;
        this.onload();
      }
    },
  );
  const { source } = await blockFromFile(new File([GIF], 'a.png', { type: 'image/png' }));
  expect(source.media_type).toBe('image/gif');
  vi.unstubAllGlobals();
});

test.each([
  ['', 'image/png', 'It is empty'],
  ['<html>Not found', 'image/png', 'holds something else'],
  ['<html>Not found', 'application/pdf', 'holds something else'],
  ['\x89PNG\r\n', 'image/png', 'damaged'],
  ['café', 'text/plain', 'UTF-8'],
])('%j as %s is refused', async (text, type, cause) => {
  await expect(blockFromFile(new File([Buffer.from(text, 'latin1')], 'a', { type }))).rejects.toThrow(cause);
});
