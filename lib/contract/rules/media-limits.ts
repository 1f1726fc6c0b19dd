import { asString } from '@/lib/protocol/json';
import {
  dimensionsOf,
  mediaTypeOf,
  PDF_TYPE,
  pdfFactsOf,
  type Dimensions,
  type PdfFacts,
} from '@/lib/protocol/media';
import { formatCount, plural } from '@/lib/util/count';
import { allAttachments, attachmentsIn, sourceError, withPlaceholder, type Attachment } from '../attachments';
import type { Fix } from '../edits';
import { user } from '../examples';
import { hasBeta, type CheckedRequest } from '../request';
import { memoByRound } from '../rounds';
import type { RuleFindings, Rule, Severity } from '../rule';

const MAX_SIDE = 8000;
const MANY_IMAGES = 20;
const MAX_SIDE_AMONG_MANY = 2000;
const MEGABYTE = 1024 * 1024;
/** In characters of base64. The Claude API takes 10 MB, and cloud platforms 5 MB, as it once did. */
const MAX_BYTES = { api: 10 * MEGABYTE, cloud: 5 * MEGABYTE };

/** A PNG of 8 by 9,000 pixels. */
const TALL_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAgAACMoAQAAAAAVjaURAAAAKElEQVR42u3BAQ0AAADCoPdPbQ8HFAAAAAAAAAAAAAAAAAAAAAAADwZGUAABKxSsyAAAAABJRU5ErkJggg==';

export const mediaLimits: Rule = {
  id: 'media-limits',
  severity: 'error',
  summary:
    'An image is at most 10 MB (5 MB on some platforms) and 8,000 pixels a side, or 2,000 among more than 20. A request has at most 600 images and PDF pages, or 100 on a model with a 200K window. A PDF is not encrypted.',
  cause:
    'Screenshots and files go into the history as they are, and stay there. Scale each down first, and clear old ones.',
  wording: [
    'image dimensions exceed max allowed size',
    'image dimensions exceeds max allowed size',
    'image_dimensions_too_large',
    'exceeds the dimension limit for many-image requests',
    'image exceeds 5 MB maximum',
    'image exceeds 10 MB maximum',
    'Too much media',
    'too many images and documents',
    'PDF pages may be provided',
    'The PDF specified is password protected',
  ],
  example: {
    messages: [user({ type: 'image', source: { type: 'base64', media_type: 'image/png', data: TALL_PNG } })],
  },

  round: (round) => mediaIn(round).map(checkOne),

  request(request) {
    if (allAttachments(request).length === 0) return undefined;
    const media = request.rounds.flatMap(mediaIn);
    return [checkSidesAmongMany(media, request), checkCount(media, request)];
  },
};

/** An image, or a PDF. */
interface Medium extends Attachment, Partial<Dimensions>, Partial<PdfFacts> {
  readonly isImage: boolean;
}

const mediaIn = memoByRound((round) =>
  attachmentsIn(round).flatMap((attachment): Medium[] => {
    const { block, source } = attachment;
    const data = source.type === 'base64' ? asString(source.data) : '';
    if (block.type === 'image') return [{ ...attachment, isImage: true, ...dimensionsOf(data) }];
    return mediaTypeOf(data) === PDF_TYPE ? [{ ...attachment, isImage: false, ...pdfFactsOf(data) }] : [];
  }),
);

const longestSide = ({ width = 0, height = 0 }: Medium): number => Math.max(width, height);

const inPixels = ({ width = 0, height = 0 }: Medium): string =>
  `${formatCount(width)} by ${formatCount(height)} pixels`;

function checkOne(medium: Medium): RuleFindings {
  const path = [...medium.path, 'source', 'data'];
  if (medium.isEncrypted) {
    return {
      path,
      severity: 'warning',
      message: 'This PDF is encrypted. The API refuses one that needs a password.',
      cause: 'The file was sent as it was found. Decrypt it first.',
      apiError: sourceError(medium, 'data', 'The PDF specified is password protected.'),
      fix: () => withPlaceholder(medium, 'it is encrypted'),
    };
  }
  if (longestSide(medium) > MAX_SIDE) {
    return {
      path,
      message: `This image is ${inPixels(medium)}. The limit is 8,000 a side.`,
      apiError: sourceError(
        medium,
        'data',
        `At least one of the image dimensions exceed max allowed size: ${MAX_SIDE} pixels`,
      ),
      fix: () => withPlaceholder(medium, `it is ${inPixels(medium)}`),
    };
  }
  const bytes = asString(medium.source.data).length;
  if (!medium.isImage || bytes <= MAX_BYTES.cloud) return undefined;
  const limit = bytes > MAX_BYTES.api ? MAX_BYTES.api : MAX_BYTES.cloud;
  const size = `${(bytes / MEGABYTE).toFixed(1)} MB`;
  return {
    path,
    severity: limit === MAX_BYTES.api ? 'error' : 'warning',
    message: `This image is ${size} in base64. The Claude API takes 10 MB, and some platforms only 5 MB.`,
    apiError: sourceError(
      medium,
      'data',
      `image exceeds ${limit / MEGABYTE} MB maximum: ${bytes} bytes > ${limit} bytes`,
    ),
    fix: () => withPlaceholder(medium, `it is ${size}`),
  };
}

/** A transcript may hold more than was ever sent at once, and the server may clear some before it counts. */
const severityOfTotal = ({ lacksSetup, params }: CheckedRequest): Severity =>
  lacksSetup || params.context_management != null ? 'warning' : 'error';

function checkSidesAmongMany(media: readonly Medium[], request: CheckedRequest): RuleFindings {
  const images = media.filter(({ isImage }) => isImage);
  const large = images.filter(
    (image) => longestSide(image) > MAX_SIDE_AMONG_MANY && longestSide(image) <= MAX_SIDE,
  );
  const [first] = large;
  if (!first || images.length <= MANY_IMAGES) return undefined;
  const oldest = images.slice(0, -MANY_IMAGES);
  return {
    path: [...first.path, 'source', 'data'],
    severity: severityOfTotal(request),
    message: `Among more than 20 images the limit is 2,000 pixels a side. This one is ${inPixels(first)}, and ${large.length} of the ${formatCount(images.length)} exceed it.`,
    apiError: sourceError(
      first,
      'data',
      `At least one of the image dimensions exceed max allowed size for many-image requests: ${MAX_SIDE_AMONG_MANY} pixels`,
    ),
    fix: () => withPlaceholders(oldest.length < large.length ? oldest : large),
  };
}

function checkCount(media: readonly Medium[], request: CheckedRequest): RuleFindings {
  const limit = request.model?.contextWindow === 200_000 && !hasBeta(request, 'context-1m') ? 100 : 600;
  const images = media.filter(({ isImage }) => isImage).length;
  // The newest are kept, for as long as they fit.
  let total = 0;
  let kept = 0;
  const surplus = media.toReversed().filter(({ pages = 1 }) => {
    total += pages;
    if (kept + pages > limit) return true;
    kept += pages;
    return false;
  });
  const first = surplus.at(-1);
  return (
    first && {
      path: first.path,
      severity: severityOfTotal(request),
      message: `The request has ${plural(images, 'image')} and ${plural(total - images, 'PDF page')}. This model takes ${limit} in all.`,
      apiError: `Too much media: ${total - images} document pages + ${images} images > ${limit}`,
      fix: () => withPlaceholders(surplus.toReversed()),
    }
  );
}

function withPlaceholders(media: readonly Medium[]): Fix {
  const fixes = media.map((medium) => withPlaceholder(medium, 'the request held too many'));
  return {
    title: `Replace ${plural(media.length, 'attachment')} with placeholders`,
    edits: fixes.flatMap(({ edits }) => edits),
    dropped: fixes.flatMap(({ dropped = [] }) => dropped),
  };
}
