import { typeOf } from '@/lib/protocol/blocks';
import { asString, textOrJson } from '@/lib/protocol/json';
import { IMAGE_TYPES, isImageType, mediaTypeOf, PDF_TYPE } from '@/lib/protocol/media';
import {
  asWhatItIs,
  attachmentsIn,
  encodingFault,
  isSourced,
  sourceError,
  withPlaceholder,
  type Attachment,
} from '../attachments';
import type { Fix } from '../edits';
import { user } from '../examples';
import { setField } from '../fixes';
import { dotted, type Path } from '../path';
import { apiPath, listed } from '../phrases';
import type { RuleFindings, Rule } from '../rule';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAgAAAAIAQAAAADsdIMmAAAAC0lEQVR42mNgQAUAABAAAaoZ+IIAAAAASUVORK5CYII=';

export const imageSource: Rule = {
  id: 'image-source',
  severity: 'error',
  summary:
    'An image is JPEG, PNG, GIF or WebP, in plain base64 without a `data:` prefix, and its `media_type` is what its bytes show.',
  cause:
    'The type was taken from a file’s name or a header, or is fixed in the code. Read it from the first bytes, and convert other formats.',
  wording: [
    'Image does not match the provided media type',
    'media type, but the image appears to be',
    "media_type: Input should be 'image/jpeg'",
    'image.source.base64.media_type: Field required',
    'image.source.base64.data: Field required',
    'image.source.base64.data: Input should be a valid',
    'image.source: Input tag',
    'source.base64: invalid base64 data',
    'source.base64.data: invalid base64 data',
    'base64: image cannot be empty',
    'data: image cannot be empty',
    'Could not process image',
    'data: Image format image/',
    'The file format is invalid or unsupported',
    'Only HTTPS URLs are supported',
    'media_processing_failed',
  ],
  example: {
    messages: [user({ type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: PNG } })],
  },

  round: (round) =>
    attachmentsIn(round).map(
      (image) => isSourced(image, 'image') && (checkSource(image) ?? checkImage(image)),
    ),
};

export const documentSource: Rule = {
  id: 'document-source',
  severity: 'error',
  summary:
    'A document in base64 is a PDF, with the type `application/pdf`. Other text goes in a `text` source, as `text/plain`.',
  cause:
    'Any file is being sent as a PDF, or the download gave an error page. Check that the bytes begin with `%PDF`.',
  wording: [
    'The PDF specified was not valid',
    "media_type: Input should be 'application/pdf'",
    "media_type: Input should be 'text/plain'",
    'pdf.source.base64.data: Invalid base64 data',
    'document.source.base64.data: Invalid base64 data',
    'document.source: Input tag',
    'base64: PDF cannot be empty',
    'data: PDF cannot be empty',
    'Could not process PDF',
  ],
  example: {
    messages: [
      user({
        type: 'document',
        source: { type: 'base64', media_type: PDF_TYPE, data: btoa('404 Not Found') },
      }),
    ],
  },

  round: (round) =>
    attachmentsIn(round).map(
      (document) => isSourced(document, 'document') && (checkSource(document) ?? checkDocument(document)),
    ),
};

const SOURCE_TYPES = {
  image: ['base64', 'url', 'file'],
  document: ['base64', 'url', 'file', 'text', 'content'],
};

const LEFT_OUT = /^[<[(]|\.\.\.|…|redacted|truncated|omitted/i;

/** What images and documents have in common: the kind of source, and its encoding. */
function checkSource(attachment: Attachment): RuleFindings {
  const { block, source } = attachment;
  const at = (field: string): Path => [...attachment.path, 'source', field];
  const url = asString(source.url);
  if (source.type === 'url' && !/^https:/i.test(url.slice(0, 6))) {
    const isInline = url.startsWith('data:');
    return {
      path: at('url'),
      severity: isInline ? 'error' : 'warning',
      message: isInline ? 'A `data:` URL goes in a `base64` source.' : 'The API fetches only `https:` URLs.',
      cause: 'The URL was meant for another provider, or names a file that only your machine can reach.',
      apiError: 'Only HTTPS URLs are supported.',
      fix: () =>
        isInline ? asWhatItIs(attachment, url) : withPlaceholder(attachment, `\`${url}\` cannot be fetched`),
    };
  }
  const types = SOURCE_TYPES[block.type === 'image' ? 'image' : 'document'];
  if (!types.includes(typeOf(source))) {
    return {
      path: [...attachment.path, 'source'],
      severity: source.type === undefined ? 'error' : 'warning',
      message: `The \`type\` of this source is not one of ${listed(types)}.`,
      apiError: `${apiPath(attachment.path, block.type, 'source')}: Input tag '${typeOf(source)}' found using 'type' does not match any of the expected tags`,
      fix: () => (url ? setField(at('type'), 'url') : asWhatItIs(attachment)),
    };
  }
  if (source.type !== 'base64') return undefined;

  const data = asString(source.data);
  const finding = { path: at('data'), fix: () => asWhatItIs(attachment) };
  if (data === '') {
    const apiError = sourceError(
      attachment,
      'data',
      `${block.type === 'image' ? 'image' : 'PDF'} cannot be empty`,
    );
    return {
      ...finding,
      message: 'There is no data.',
      cause: 'The file was empty, or was read before it was written.',
      apiError,
    };
  }
  const fault = encodingFault(data);
  if (!fault) return undefined;
  const invalid = { ...finding, apiError: sourceError(attachment, 'data', 'invalid base64 data') };
  if (fault === 'data-url') {
    const cause =
      'A browser’s `toDataURL`, or code for another provider, put the prefix there. Send what follows the comma.';
    return { ...invalid, message: '`data` holds a `data:` URL, which is not base64.', cause };
  }
  if (fault === 'respelt') {
    return {
      ...invalid,
      severity: data.startsWith("b'") ? 'error' : 'warning',
      message:
        '`data` is not plain base64: it is wrapped, quoted, in the URL alphabet, unpadded or cut short.',
      cause:
        'The encoder breaks lines or leaves padding out, bytes were printed rather than decoded, or a length limit cut the data.',
    };
  }
  if (LEFT_OUT.test(data.slice(0, 200) + data.slice(-200))) {
    const cause = 'A log left the data out of a request that may have been sent whole.';
    return { ...invalid, severity: 'warning', message: '`data` is a stand-in, not base64.', cause };
  }
  return {
    ...invalid,
    message: '`data` is not base64.',
    cause: 'A path, a URL or raw text stands where the file’s base64 belongs.',
  };
}

function checkImage(image: Attachment): RuleFindings {
  const { source, path } = image;
  if (source.type !== 'base64') return undefined;
  const [declared, actual] = [source.media_type, mediaTypeOf(asString(source.data))];
  if (declared === actual && isImageType(actual)) return undefined;
  const field = [...path, 'source', 'media_type'];
  const fix = (): Fix => (isImageType(actual) ? setField(field, actual) : asWhatItIs(image));
  if (!isImageType(declared)) {
    return {
      path: field,
      message: `\`${textOrJson(declared)}\` is not one of ${listed(IMAGE_TYPES)}.`,
      apiError: sourceError(
        image,
        'media_type',
        "Input should be 'image/jpeg', 'image/png', 'image/gif' or 'image/webp'",
      ),
      fix,
    };
  }
  if (!actual)
    return {
      path: [...path, 'source', 'data'],
      message: 'These bytes are not an image.',
      apiError: 'Could not process image',
      fix,
    };
  return {
    path: field,
    message: `This is declared as \`${declared}\`, but its bytes are \`${actual}\`.`,
    apiError: sourceError(image, 'data', `Image does not match the provided media type ${declared}`),
    fix,
  };
}

function checkDocument(document: Attachment): RuleFindings {
  const { source, path } = document;
  if (source.type !== 'base64' && source.type !== 'text') return undefined;
  const field = [...path, 'source', 'media_type'];
  const expected = source.type === 'text' ? 'text/plain' : PDF_TYPE;
  const isAsExpected = source.type === 'text' || mediaTypeOf(asString(source.data)) === PDF_TYPE;
  if (source.media_type !== expected) {
    return {
      path: field,
      message: `A \`${source.type}\` document has the type \`${expected}\`, not \`${textOrJson(source.media_type)}\`.`,
      apiError: `${dotted([...path, 'document', 'source', source.type, 'media_type'])}: Input should be '${expected}'`,
      fix: () => (isAsExpected ? setField(field, expected) : asWhatItIs(document)),
    };
  }
  return (
    !isAsExpected && {
      path: [...path, 'source', 'data'],
      message: 'This is declared as a PDF, but its bytes do not begin with `%PDF`.',
      apiError: sourceError(document, 'data', 'The PDF specified was not valid.'),
      fix: () => asWhatItIs(document),
    }
  );
}
