import { digitsAt, isList, isObject, keysOf, type Container, type Json } from '@/lib/protocol/json';
import { essenceOfMessage, sameMessage } from '@/lib/protocol/loose';

/** One way in which a message was written. */
export interface Spelling {
  readonly message: Json;
  /** The same number for all spellings that say the same to the model. */
  readonly meaning: number;
  /** What came after it in the latest history that held it. */
  next?: Spelling;
}

/** Keeps one copy of each message of a log, which repeats its history in every request. */
export class MessagePool {
  /** The first spelling of each meaning, by the hash of its essence. */
  readonly #originals = new Map<number, Spelling[]>();
  /** The later ones, by the hash of all that they hold. */
  readonly #respellings = new Map<number, Spelling[]>();
  /** An attached program's requests share their messages' objects. */
  readonly #byIdentity = new WeakMap<object, Spelling>();
  readonly #start: Pick<Spelling, 'next'> = {};
  #meanings = 0;

  /** Comparing with a good guess is several times quicker than hashing: what followed the same message last time. */
  internHistory(messages: readonly Json[]): Spelling[] {
    let before: Pick<Spelling, 'next'> = this.#start;
    return messages.map((message) => {
      const guess = before.next;
      before.next = guess && identical(guess.message, message) ? guess : this.intern(message);
      return (before = before.next);
    });
  }

  intern(message: Json): Spelling {
    if (!isObject(message)) return this.#find(message);
    const spelling = this.#byIdentity.get(message) ?? this.#find(message);
    this.#byIdentity.set(message, spelling);
    return spelling;
  }

  #find(message: Json): Spelling {
    const originals = bucketOf(this.#originals, essenceOfMessage(message));
    const original = originals.find((candidate) => sameMessage(candidate.message, message));
    if (original && identical(original.message, message)) return original;
    const bucket = original ? bucketOf(this.#respellings, message) : originals;
    const known = original && bucket.find((candidate) => identical(candidate.message, message));
    if (known) return known;
    const spelling = { message, meaning: original?.meaning ?? this.#meanings++, next: undefined };
    bucket.push(spelling);
    return spelling;
  }
}

function bucketOf(buckets: Map<number, Spelling[]>, value: Json | undefined): Spelling[] {
  const hash = hashOf(value);
  const bucket = buckets.get(hash) ?? [];
  buckets.set(hash, bucket);
  return bucket;
}

/** Equal down to the order of keys and the digits of numbers, which the prompt cache can see. */
function identical(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (isList(left)) {
    if (!isList(right) || left.length !== right.length) return false;
    for (let i = 0; i < left.length; i++) if (!sameMember(left, right, i, left[i], right[i])) return false;
    return true;
  }
  if (!isObject(left) || !isObject(right)) return false;
  const keys = keysOf(left);
  const others = keysOf(right);
  if (keys.length !== others.length) return false;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] ?? '';
    if (key !== others[i] || !sameMember(left, right, key, left[key], right[key])) return false;
  }
  return true;
}

function sameMember(
  left: Container,
  right: Container,
  key: string | number,
  member?: Json,
  other?: Json,
): boolean {
  if (typeof member === 'object') return identical(member, other);
  return member === other && (typeof member !== 'number' || digitsAt(left, key) === digitsAt(right, key));
}

const FNV_OFFSET = 0x811c9dc5;
const mix = (hash: number, part: number): number => Math.imul(hash ^ part ^ (hash >>> 15), 0x01000193);

/** The same whatever the order of keys. */
function hashOf(value: Json | undefined): number {
  let hash = FNV_OFFSET;
  if (isList(value)) for (const item of value) hash = mix(hash, hashOf(item));
  else if (isObject(value)) for (const key in value) hash = (hash + mix(hashOf(key), hashOf(value[key]))) | 0;
  else for (let text = String(value), i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return hash;
}
