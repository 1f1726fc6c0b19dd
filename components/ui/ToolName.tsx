import { Fragment, type ReactNode } from 'react';

/** After `_`, `-`, `.` and the like, and before a capital in camel case. */
const BETWEEN_WORDS = /(?<=[_\-./:])(?![_\-./:])|(?<=[a-z])(?=[A-Z])/;

const ALWAYS_FITS = 16;

/** A name that wraps between its words. */
export function WrappingName({ name }: { name: string }): ReactNode {
  return name.split(BETWEEN_WORDS).map((word, index) => (
    <Fragment key={index}>
      {index > 0 && <wbr />}
      {word}
    </Fragment>
  ));
}

/** A name on one line. Where it does not fit, the first to go is the beginning that it shares with another. */
export function DistinctName({ name, others }: { name: string; others: readonly string[] }): ReactNode {
  const shared = name.length > ALWAYS_FITS ? sharedBeginning(name, others) : '';
  if (!shared)
    return (
      <span title={name} className="block truncate">
        {name}
      </span>
    );
  return (
    <span title={name} className="flex min-w-0">
      <span className="sr-only">{name}</span>
      <span aria-hidden dir="rtl" className="min-w-[2ch] truncate">
        <bdi dir="ltr">{shared}</bdi>
      </span>
      <span aria-hidden className="max-w-[calc(100%-2ch)] shrink-0 truncate">
        {name.slice(shared.length)}
      </span>
    </span>
  );
}

function sharedBeginning(name: string, others: readonly string[]): string {
  let shared = '';
  for (const word of name.split(BETWEEN_WORDS).slice(0, -1)) {
    const longer = shared + word;
    if (!others.some((other) => other !== name && other.startsWith(longer))) break;
    shared = longer;
  }
  return shared;
}
