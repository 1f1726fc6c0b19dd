import { useState, type ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { formatBytes } from '@/components/ui/format';
import { fromBase64 } from '@/lib/formats/bytes';
import t from '@/lib/messages/en/blocks';
import { notifyError } from '@/lib/store/notices';
import { textOf } from '@/lib/protocol/blocks';
import { asObject, asString, type JsonObject } from '@/lib/protocol/json';
import { isImageType } from '@/lib/protocol/media';
import { Aside, Code, Data, Disclosure } from './parts';
import { SafeLink } from './SafeLink';

const sizeOf = (base64: string): string => formatBytes(Math.floor(base64.length * 0.75));

export function ImageView({ block }: { block: JsonObject }): ReactNode {
  const source = asObject(block.source);
  const [data, mediaType] = [asString(source.data), asString(source.media_type)];
  const [broken, setBroken] = useState<string>();
  if (source.type !== 'base64') return <Elsewhere source={source} />;
  if (!isImageType(mediaType) || broken === data) {
    return (
      <Aside>
        {sizeOf(data)} of {mediaType || 'data'} that cannot be shown as an image
      </Aside>
    );
  }
  return (
    <img
      src={`data:${mediaType};base64,${data}`}
      alt={`${mediaType}, ${sizeOf(data)}`}
      decoding="async"
      className="max-h-80 max-w-full rounded border"
      onError={() => setBroken(data)}
    />
  );
}

export function DocumentView({ block }: { block: JsonObject }): ReactNode {
  const source = asObject(block.source);
  const title = asString(block.title) || t.untitledDocument;
  const data = asString(source.data);
  if (source.type === 'text' || source.type === 'content') {
    return (
      <Disclosure summary={title}>
        <Code text={data || textOf(source.content)} />
      </Disclosure>
    );
  }
  if (source.type !== 'base64') return <Elsewhere source={source} />;

  const save = async (): Promise<void> => {
    download(
      `${title.replace(/\.pdf$/i, '')}.pdf`,
      new Blob([fromBase64(data)], { type: 'application/pdf' }),
    );
  };
  return (
    <p className="text-sm wrap-anywhere">
      {title}{' '}
      <span className="text-muted">
        {asString(source.media_type)}, {sizeOf(data)}
      </span>{' '}
      <button type="button" className="link" onClick={() => void save().catch(notifyError)}>
        {t.download}
      </button>
    </p>
  );
}

/** Fetching an address from a trace would tell its author that the trace was opened. */
function Elsewhere({ source }: { source: JsonObject }): ReactNode {
  if (source.type === 'file') return <Aside>{t.uploadedFile({ id: asString(source.file_id) })}</Aside>;
  if (source.type !== 'url') return <Data value={source} />;
  return (
    <Aside>
      {t.notLoaded} <SafeLink href={asString(source.url)} />
    </Aside>
  );
}
