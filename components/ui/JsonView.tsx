import { use, useState, type ReactNode } from 'react';
import t from '@/lib/messages/en/shell';
import {
  asString,
  digitsAt,
  isList,
  isObject,
  keysOf,
  stringifyJson,
  type Container,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { LongList } from './LongList';
import { LongText } from './LongText';
import { Sought } from './sought';

/** About how many values are shown before the user unfolds any. */
const DEFAULT_BUDGET = 400;
const MEMBERS_AT_FIRST = 50;
/** To show more than this at once, for a match among them, would stall the page. */
const MEMBERS_SOUGHT = 500;
const INLINE_CHARACTERS = 64;

/** JSON of any size: what does not fit the budget starts folded. */
export function JsonView({ value, budget = DEFAULT_BUDGET }: { value: Json; budget?: number }): ReactNode {
  return (
    <div dir="ltr" className="font-mono text-sm wrap-anywhere whitespace-pre-wrap">
      <JsonValue value={value} budget={budget} />
    </div>
  );
}

/** `digits` is a number as it was written. */
export function JsonValue({
  value,
  digits,
  budget = DEFAULT_BUDGET,
}: {
  value: Json;
  digits?: string;
  budget?: number;
}): ReactNode {
  if (isList(value) || isObject(value)) return <JsonContainer value={value} budget={budget} />;
  if (typeof value !== 'string') return <span className="text-warn">{digits ?? String(value)}</span>;
  return (
    <span className="text-ok">
      <LongText text={value} limit={400}>
        {(shown) => JSON.stringify(shown)}
      </LongText>
    </span>
  );
}

export function JsonKey({ name }: { name: string | undefined }): ReactNode {
  return (
    name !== undefined && (
      <>
        <span className="text-accent">
          <LongText text={name}>{(shown) => JSON.stringify(shown)}</LongText>
        </span>
        :{' '}
      </>
    )
  );
}

export function Folded({ label, onUnfold }: { label: string; onUnfold: () => void }): ReactNode {
  return (
    <button
      type="button"
      className="rounded px-0.5 text-muted hover:bg-hover hover:text-ink"
      onClick={onUnfold}
    >
      {label} ▸
    </button>
  );
}

function JsonContainer({ value, budget }: { value: Container; budget: number }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const members = isList(value) ? value : namesIn(value);
  const sought = use(Sought);
  const found = sought ? indexOfMatch(value, sought) : -1;
  const [open, close] = isList(value) ? '[]' : '{}';
  const inline = inlineWidth(value, INLINE_CHARACTERS) <= INLINE_CHARACTERS;
  if (!inline && !unfolded && found < 0 && budget < Math.min(members.length, 10)) {
    const label = (isList(value) ? t.items : t.keys)({ count: members.length });
    return (
      <>
        {open}
        <Folded label={label} onUnfold={() => setUnfolded(true)} />
        {close}
      </>
    );
  }

  const containers = firstMembers(value, DEFAULT_BUDGET).filter(
    ([, member]) => typeof member === 'object' && member !== null,
  ).length;
  const share = ((unfolded ? DEFAULT_BUDGET : budget) - members.length) / Math.max(containers, 1);
  const Row = inline ? 'span' : 'div';
  const padding = inline && members.length > 0 && !isList(value) && ' ';
  return (
    <>
      {open}
      {padding}
      <Row className={inline ? undefined : 'ps-[2ch]'}>
        <LongList key={found} items={members} limit={Math.max(found + 1, MEMBERS_AT_FIRST)}>
          {(item, index) => {
            const [name, member] = memberOf(value, item);
            return (
              <Row key={index}>
                <JsonKey name={name} />
                <Sought value={index === found ? sought : undefined}>
                  <JsonValue value={member} digits={digitsAt(value, name ?? index)} budget={share} />
                </Sought>
                {index < members.length - 1 && ', '}
              </Row>
            );
          }}
        </LongList>
      </Row>
      {padding}
      {close}
    </>
  );
}

/** The first member that holds what the search is looking for. Only the way to it is unfolded. */
function indexOfMatch(value: Container, sought: RegExp): number {
  return firstMembers(value, MEMBERS_SOUGHT).findIndex(
    ([name, member]) =>
      sought.test(asString(member)) ||
      sought.test(stringifyJson(name === undefined ? member : { [name]: member })),
  );
}

type Member = [name: string | undefined, value: Json];

/** `item` is an item of a list, or a key of an object. */
const memberOf = (value: Container, item: Json): Member =>
  isList(value) ? [undefined, item] : [item as string, value[item as string] ?? null];

/** Only an object that Loopstep made can have unset fields, and that is a small one. */
function namesIn(object: JsonObject): readonly string[] {
  const keys = keysOf(object);
  return keys.length > MEMBERS_SOUGHT ? keys : keys.filter((key) => object[key] !== undefined);
}

const firstMembers = (value: Container, count: number): Member[] =>
  (isList(value) ? value : namesIn(value)).slice(0, count).map((item) => memberOf(value, item));

/** Stops counting once the value is known not to fit in `room`. */
function inlineWidth(value: Json | undefined, room: number): number {
  if (!isList(value) && !isObject(value)) return String(value).length + 2;
  let width = 4;
  for (const [name = '', member] of firstMembers(value, room)) {
    if (width > room) break;
    width += name.length + 4 + inlineWidth(member, room - width);
  }
  return width;
}
