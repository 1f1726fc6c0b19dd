import { expect, test } from 'vitest';
import { dimensionsOf, mediaTypeOf } from './media';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const webp = (chunk, rest) => Buffer.concat([Buffer.from(`RIFF\0\0\0\0WEBP${chunk}\0\0\0\0`), hex(rest)]);

test.each([
  ['image/png', hex('89504e470d0a1a0a 0000000d 49484452 0000012c 00002328')],
  ['image/gif', hex('474946383961 2c01 2823')],
  ['image/jpeg', hex('ffd8 ffe1 0006 ffc0ffc0 ff ffc4 0003 00 ffc2 0011 08 2328 012c')],
  ['image/webp', webp('VP8X', '00000000 2b0100 272300')],
  ['image/webp', webp('VP8 ', '000000 9d012a 2c01 2823')],
  ['image/webp', webp('VP8L', '2f 2bc1c908')],
])('reads the header of %s, from bytes and from base64', (type, bytes) => {
  for (const data of [bytes, bytes.toString('base64')])
    expect([mediaTypeOf(data), dimensionsOf(data)]).toEqual([type, { width: 300, height: 9000 }]);
});

test.each([
  [btoa('%PDF-1.7\n'), 'application/pdf'],
  [btoa('<svg xmlns="">'), 'image/svg+xml'],
  [hex('ffd8ffe0ffff').toString('base64'), 'image/jpeg'],
  [btoa('<html>'), undefined],
  ['not base64!', undefined],
  ['', undefined],
])('%s is %s, and has no dimensions', (data, type) => {
  expect([mediaTypeOf(data), dimensionsOf(data)]).toEqual([type, undefined]);
});
