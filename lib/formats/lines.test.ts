import { expect, test } from 'vitest';
import { linesOf } from './lines';

async function read(bytes: Uint8Array): Promise<string[]> {
  const all: string[] = [];
  for await (const { lines } of linesOf(new Blob([new Uint8Array(bytes)]), () => {})) all.push(...lines);
  return all;
}

// Each shift moves the ends of the slices to another byte of a character.
test.each([0, 1, 2, 3])(
  'lines and characters that lie across slices are whole, shifted by %i',
  async (shift) => {
    const lines = ['a'.repeat(shift), '😀'.repeat(60_000), '', '\uFEFFé\r', '漢'.repeat(90_000)];
    const text = lines.join('\n');
    expect(await read(Buffer.from(text))).toEqual(lines);
    expect(await read(Buffer.from(`\uFEFF${text}`))).toEqual(lines);
    expect(await read(Buffer.from(`\uFEFF${text}`, 'utf16le'))).toEqual(lines);
    expect(await read(Buffer.from(`\uFEFF${text}`, 'utf16le').swap16())).toEqual(lines);
  },
);

test.each(['utf8', 'utf16le'] as const)(
  'a last character that is cut off is marked, in %s',
  async (encoding) => {
    expect(await read(Buffer.from('\uFEFFa\nb漢', encoding).subarray(0, -1))).toEqual(['a', 'b\uFFFD']);
  },
);

test.each([
  ['a zip archive', '504b0506'],
  ['a tar archive', `${'0a'.repeat(257)}7573746172202000`],
  ['a Zstandard', '28b52ffd'],
  ['xz', 'fd377a585a'],
  ['bzip2', '425a6839314159'],
  ['a SQLite database', '53514c69746520666f726d6174203300'],
  ['a Parquet file', '5041523115'],
  ['a WebP image', '524946460a0d000057454250'],
])('%s is named', async (name, hex) => {
  await expect(read(Buffer.from(hex, 'hex'))).rejects.toThrow(name);
});
