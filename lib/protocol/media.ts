import type { Base64ImageSource } from '@anthropic-ai/sdk/resources/messages';

// What an image or a document is, read from its header alone.

export type ImageType = Base64ImageSource['media_type'];

/** The types of image that the API takes. */
export const IMAGE_TYPES: readonly ImageType[] = ['image/jpeg', 'image/png', 'image/gif', 'image/webp'];
export const PDF_TYPE = 'application/pdf';

export const isImageType = (type: unknown): type is ImageType => IMAGE_TYPES.includes(type as ImageType);

/** A file's bytes, or their base64. */
export type MediaData = Uint8Array | string;

export interface Dimensions {
  readonly width: number;
  readonly height: number;
}

/** Some of the bytes, a character for each. Empty where they are past the end or are not base64. */
function bytesAt(data: MediaData, offset: number, length: number): string {
  if (typeof data !== 'string') return String.fromCharCode(...data.subarray(offset, offset + length));
  const quartets = data.slice(Math.floor(offset / 3) * 4, Math.ceil((offset + length) / 3) * 4);
  try {
    return atob(quartets).slice(offset % 3, (offset % 3) + length);
  } catch {
    return '';
  }
}

const SIGNATURES: readonly (readonly [type: string, RegExp])[] = [
  ['image/png', /^\x89PNG\r\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  [PDF_TYPE, /^(?:\xef\xbb\xbf)?\s*%PDF-/],
  // The API takes none of these, but naming one explains why.
  ['image/bmp', /^BM.{4}\0{4}/s],
  ['image/tiff', /^(?:II\*\0|MM\0\*)/],
  ['image/avif', /^.{4}ftypavi[fs]/s],
  ['image/heic', /^.{4}ftyp(?:hei[cx]|m[is]f1)/s],
  ['image/svg+xml', /^\s*<svg/],
];

/** The media type that the first bytes show. It may be one that the API refuses: see `isImageType`. */
export function mediaTypeOf(data: MediaData): string | undefined {
  const start = bytesAt(data, 0, 24);
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

const bigEndian = (bytes: string): number =>
  bytes.split('').reduce((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
const littleEndian = (bytes: string): number => bigEndian(bytes.split('').reverse().join(''));

/** In pixels. Undefined where the header is cut off, or is not that of an image that the API takes. */
export function dimensionsOf(data: MediaData): Dimensions | undefined {
  const type = mediaTypeOf(data);
  const [width, height] = isImageType(type) ? SIZE_READERS[type](data) : [];
  return width && height ? { width, height } : undefined;
}

const SIZE_READERS: Record<ImageType, (data: MediaData) => number[]> = {
  'image/png': (data) =>
    bytesAt(data, 12, 4) === 'IHDR' ? [16, 20].map((at) => bigEndian(bytesAt(data, at, 4))) : [],
  'image/gif': (data) => [6, 8].map((at) => littleEndian(bytesAt(data, at, 2))),

  'image/webp'(data) {
    const chunk = bytesAt(data, 12, 4);
    if (chunk === 'VP8X') return [24, 27].map((at) => littleEndian(bytesAt(data, at, 3)) + 1);
    if (chunk === 'VP8 ') return [26, 28].map((at) => littleEndian(bytesAt(data, at, 2)) & 0x3fff);
    const packed = littleEndian(bytesAt(data, 21, 4));
    return chunk === 'VP8L' ? [0, 14].map((shift) => ((packed >> shift) & 0x3fff) + 1) : [];
  },

  /** Steps over the segments, by their lengths, to the one that starts the frame. */
  'image/jpeg'(data) {
    for (let at = 2; bytesAt(data, at, 1) === '\xff';) {
      const marker = bigEndian(bytesAt(data, at + 1, 1));
      const startsFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
      if (startsFrame) return [7, 5].map((offset) => bigEndian(bytesAt(data, at + offset, 2)));
      at += marker === 0xff ? 1 : 2 + bigEndian(bytesAt(data, at + 2, 2));
    }
    return [];
  },
};

export interface PdfFacts {
  /** Undefined where the page tree is compressed. */
  readonly pages?: number;
  readonly isEncrypted: boolean;
}

const PAGE_COUNT =
  /\/Type\s*\/Pages\b[^<>]{0,20000}?\/Count\s+(\d+)|\/Count\s+(\d+)[^<>]{0,20000}?\/Type\s*\/Pages\b|\/Linearized\b[^<>]{0,20000}?\/N\s+(\d+)/g;

/** What a PDF says of itself in the clear. Unlike the rest here, this reads the whole file. */
export function pdfFactsOf(base64: string): PdfFacts {
  const file = bytesAt(base64, 0, base64.length);
  let pages: number | undefined;
  for (const [, after, before, linearized] of file.matchAll(PAGE_COUNT))
    pages = Math.max(pages ?? 0, Number(after ?? before ?? linearized));
  return { pages, isEncrypted: /\/Encrypt\s*(?:\d+ \d+ R|<<)/.test(file) };
}

/** Enough to tell nearly any binary file. */
const BYTES_SAMPLED = 1024;
const BINARY_BYTE = /[^\t-\r -\xff]/;

/** The file's text, where it is UTF-8 and nothing else. */
export function textIn(base64: string): string | undefined {
  if (BINARY_BYTE.test(bytesAt(base64, 0, BYTES_SAMPLED))) return undefined;
  const bytes = Uint8Array.from(bytesAt(base64, 0, base64.length), (byte) => byte.charCodeAt(0));
  const text = new TextDecoder().decode(bytes);
  return /\S/.test(text) && !/\ufffd|[^\P{Cc}\s]/u.test(text) ? text : undefined;
}
