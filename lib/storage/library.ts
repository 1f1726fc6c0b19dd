import { settleInFlight } from '@/lib/conversation/append';
import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { hasGrownFrom, merge } from '@/lib/conversation/merge';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson } from '@/lib/protocol/json';
import { eraseStored, markStored, readStored, readSummaries, transact, writeStored } from './conversations';
import type { Stored, Writing } from './conversations';
import type { Origin, Summary } from './database';

export const DAYS_IN_BIN = 30;

/** One that could not be saved has only an id and a title. */
export type Listed = Pick<Summary, 'id' | 'title'> & Partial<Summary>;

export type SaveStatus = 'new' | 'saving' | 'saved' | 'failed' | 'binned' | 'erased';

export type SaveOutcome =
  /** Under a new id, where it collided with another tab's change and became a copy. */
  | { readonly kind: 'saved'; readonly id: string }
  | { readonly kind: 'deleted' }
  /** The library still holds the change, and `flush` or the next save tries again. */
  | { readonly kind: 'failed'; readonly reason: string };

/** Something about a conversation has changed, in this tab or another: its content, or only its status. */
export interface LibraryChange {
  readonly id: string;
  /** The version to go on with, where there is a new one. A copy has another id. */
  readonly latest?: Conversation;
}

/** What this tab knows of one conversation. */
interface Entry {
  readonly id: string;
  /** The last that was read or written. `release` lets go of it, and keeps the summary. */
  stored?: Stored;
  summary?: Summary;
  unsaved?: Conversation;
  failure?: string;
  isErased?: boolean;
  origin?: Promise<Origin | undefined>;
  /** The last write in line, and the one that has yet to begin, which takes all changes up to then. */
  lastWrite?: Promise<SaveOutcome>;
  nextWrite?: Promise<SaveOutcome>;
  /** Present while this tab has a request in flight. It gives the function that unlocks. */
  streaming?: Promise<() => void>;
  settling?: Promise<void>;
}

const latestOf = ({ unsaved, stored }: Entry): Conversation | undefined => unsaved ?? stored?.conversation;
const streamLock = (id: string): string => `loopstep:streaming:${id}`;

/**
 * The saved conversations, as one tab sees them. A change is made to the latest version, which `load` gives and
 * `watch` keeps current.
 */
export class Library {
  readonly #entries = new Map<string, Entry>();
  readonly #watchers = new Set<(change: LibraryChange) => void>();
  readonly #locks?: LockManager;
  #channel?: BroadcastChannel;

  /** A plain-HTTP host has no locks. There a request in flight is never taken for abandoned. */
  constructor(locks?: LockManager) {
    this.#locks = locks;
  }

  /** Newest first, those in the bin included. */
  async list(): Promise<Listed[]> {
    const saved = (await readSummaries()).sort((a, b) => b.updatedAt - a.updatedAt);
    const neverSaved = this.unsaved.filter(({ id }) => !saved.some((summary) => summary.id === id));
    return [...neverSaved.map(({ id, title }) => ({ id, title })), ...saved];
  }

  /** Also gives one that is in the bin. */
  async load(id: string): Promise<Conversation | undefined> {
    const entry = this.#entry(id);
    await this.#refresh(entry);
    if (this.#locks && this.isStreamingElsewhere(id)) {
      const { held } = await this.#locks.query();
      entry.settling ??= this.#settleOnceAbandoned(entry, this.#locks);
      if (!held?.some(({ name, mode }) => name === streamLock(id) && mode === 'shared')) await entry.settling;
    }
    // It may have been released meanwhile.
    if (!latestOf(entry) && entry.summary && !entry.isErased) return this.load(id);
    return entry.isErased ? undefined : latestOf(entry);
  }

  /** Never undoes a deletion: a change to a conversation in the bin is kept there. */
  save(conversation: Conversation): Promise<SaveOutcome> {
    const entry = this.#entry(conversation.id);
    const before = latestOf(entry);
    if (entry.isErased) return Promise.resolve({ kind: 'deleted' });
    if (conversation !== before) {
      if (conversation.inFlight && !sameJson(conversation.inFlight, before?.inFlight)) this.#lock(entry);
      entry.unsaved = conversation;
      this.#tell({ id: entry.id, latest: conversation });
    }
    return this.#enqueue(entry);
  }

  /** For one that is not saved yet. Its first save waits for this, so that neither is stored without the other. */
  setOrigin(id: string, origin: Promise<Origin>): void {
    this.#entry(id).origin = origin.catch(() => undefined);
  }

  /** Changes the latest version, unless it has been deleted. */
  async update(id: string, change: (latest: Conversation) => Conversation): Promise<SaveOutcome> {
    try {
      const loaded = await this.load(id);
      if (!loaded || this.statusOf(id) === 'binned') return { kind: 'deleted' };
      return await this.save(change(latestOf(this.#entry(id)) ?? loaded));
    } catch (error) {
      return { kind: 'failed', reason: reasonOf(error) };
    }
  }

  /** Goes on with this version under a new id, and leaves the original to the other tab. */
  saveAsCopy(ours: Conversation): Promise<SaveOutcome> {
    const entry = this.#entry(ours.id);
    const isOurRequest = entry.streaming !== undefined || !sameJson(ours.inFlight, latestOf(entry)?.inFlight);
    const inFlight = isOurRequest ? ours.inFlight : undefined;
    const copy = { ...ours, id: newId(), title: `${ours.title} (this tab's copy)`, inFlight };
    entry.unsaved = entry.failure = undefined;
    this.#unlock(entry);
    const saving = this.save(copy);
    this.#tell({ id: ours.id, latest: copy });
    return saving;
  }

  /** Tries again whatever is unsaved. True once all of it is written. */
  async flush(): Promise<boolean> {
    const outcomes = await Promise.all(this.unsaved.map(({ id }) => this.#enqueue(this.#entry(id))));
    return outcomes.every(({ kind }) => kind !== 'failed');
  }

  /** Moves it to the bin. */
  remove(id: string): Promise<void> {
    return this.#mark(id, Date.now());
  }

  restore(id: string): Promise<void> {
    return this.#mark(id, undefined);
  }

  /** Gives one that came from a backup the time of its last change before that. */
  async backdate(id: string, updatedAt: number): Promise<void> {
    await transact('readwrite', (transaction) => markStored(transaction, id, { updatedAt }));
    await this.#announce(id);
  }

  /** Deletes it for good. */
  erase(id: string): Promise<void> {
    Object.assign(this.#entry(id), { unsaved: undefined, failure: undefined, isErased: true });
    this.#tell({ id });
    return this.#erase((summary) => summary.id === id);
  }

  /** Erases what has lain in the bin for this many days. */
  emptyBin(days = 0): Promise<void> {
    const cutOff = Date.now() - days * 86_400_000;
    return this.#erase(({ deletedAt }) => deletedAt !== undefined && deletedAt <= cutOff);
  }

  readonly watch = (watcher: (change: LibraryChange) => void): (() => void) => {
    this.#otherTabs();
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  };

  statusOf(id: string): SaveStatus {
    const { isErased, failure, summary, unsaved } = this.#entries.get(id) ?? {};
    if (isErased) return 'erased';
    if (failure) return 'failed';
    if (summary?.deletedAt) return 'binned';
    if (unsaved) return 'saving';
    return summary ? 'saved' : 'new';
  }

  isStreamingElsewhere(id: string): boolean {
    const entry = this.#entries.get(id);
    return entry !== undefined && !entry.streaming && latestOf(entry)?.inFlight !== undefined;
  }

  get unsaved(): Conversation[] {
    return [...this.#entries.values()].flatMap(({ unsaved }) => unsaved ?? []);
  }

  /** Why some conversation could not be saved. */
  get failure(): string | undefined {
    return [...this.#entries.values()].find(({ failure }) => failure)?.failure;
  }

  /** Frees the memory of every saved conversation but this one. */
  release(keptId: string): void {
    for (const entry of this.#entries.values())
      if (entry.id !== keptId && !entry.unsaved) entry.stored = undefined;
  }

  close(): void {
    this.#channel?.close();
    for (const entry of this.#entries.values()) this.#unlock(entry);
  }

  #entry(id: string): Entry {
    const entry = this.#entries.get(id) ?? { id };
    this.#entries.set(id, entry);
    return entry;
  }

  #tell(change: LibraryChange): void {
    for (const watcher of this.#watchers) watcher(change);
  }

  #otherTabs(): BroadcastChannel {
    if (this.#channel) return this.#channel;
    this.#channel = new BroadcastChannel('loopstep');
    this.#channel.onmessage = ({ data: id }: MessageEvent<string>) => void this.#follow(id);
    return this.#channel;
  }

  /** A read that fails here is met again, and reported, by the next load or save. */
  async #follow(id: string): Promise<void> {
    const entry = this.#entries.get(id);
    if (entry?.summary)
      await (entry.stored ? this.load(id) : this.#refreshStatus(entry)).catch(() => undefined);
    this.#tell({ id });
  }

  async #refreshStatus(entry: Entry): Promise<void> {
    const present = await transact('readonly', (transaction) =>
      transaction.objectStore('summaries').get(entry.id),
    );
    if (!present) entry.isErased = true;
    else if (entry.summary) entry.summary = { ...entry.summary, deletedAt: present.deletedAt };
  }

  /** With a change unsaved it reads nothing: the write will meet what the other tab did. */
  async #refresh(entry: Entry): Promise<void> {
    const { id, summary } = entry;
    if (entry.unsaved || entry.isErased) return;
    const present = await transact('readonly', (transaction) => readStored(transaction, id, entry.stored));
    if (entry.unsaved) return;
    if (!present) entry.isErased = summary !== undefined;
    else if (present.summary.revision === entry.stored?.summary.revision) entry.summary = present.summary;
    else if (present.summary.revision >= (entry.summary?.revision ?? 0)) {
      Object.assign(entry, { stored: present, summary: present.summary });
      this.#tell({ id, latest: present.conversation });
    }
  }

  #enqueue(entry: Entry): Promise<SaveOutcome> {
    entry.nextWrite ??= entry.lastWrite = Promise.resolve(entry.lastWrite).then(() => {
      entry.nextWrite = undefined;
      return this.#write(entry);
    });
    return entry.nextWrite;
  }

  async #write(entry: Entry): Promise<SaveOutcome> {
    const { id } = entry;
    if (entry.unsaved) {
      try {
        await entry.streaming;
        const origin = await entry.origin;
        const written = await transact('readwrite', (transaction) =>
          this.#writeOver(transaction, entry, origin),
        );
        if (written === 'collided' && entry.unsaved) return await this.saveAsCopy(entry.unsaved);
        if (typeof written === 'object') Object.assign(entry, { stored: written, summary: written.summary });
        if (entry.isErased || entry.unsaved === entry.stored?.conversation) entry.unsaved = undefined;
        if (!latestOf(entry)?.inFlight) this.#unlock(entry);
        entry.failure = undefined;
        this.#otherTabs().postMessage(id);
      } catch (error) {
        return { kind: 'failed', reason: (entry.failure = reasonOf(error)) };
      } finally {
        this.#tell({ id });
      }
    }
    return entry.isErased || entry.summary?.deletedAt ? { kind: 'deleted' } : { kind: 'saved', id };
  }

  /** Reads and writes in one transaction, so that no other tab comes between. */
  async #writeOver(
    transaction: Writing,
    entry: Entry,
    origin?: Origin,
  ): Promise<Stored | 'collided' | undefined> {
    const { id, stored, summary } = entry;
    const present = await readStored(transaction, id, stored);
    if (summary && !present) entry.isErased = true;
    if (entry.isErased || !entry.unsaved) return undefined;
    if (!present) return writeStored(transaction, entry.unsaved, undefined, origin);

    const ours = entry.unsaved;
    const isBehind = present.summary.revision !== summary?.revision;
    const merged = isBehind ? stored && merge(stored.conversation, ours, present.conversation) : ours;
    if (!merged || !hasGrownFrom(merged.tree, present.conversation.tree)) return 'collided';
    Object.assign(entry, { stored: present, summary: present.summary, unsaved: merged });
    if (isBehind) this.#tell({ id, latest: merged });
    return writeStored(transaction, merged, present);
  }

  async #mark(id: string, deletedAt: number | undefined): Promise<void> {
    const outcome = await this.#enqueue(this.#entry(id));
    const isHeld = await transact('readwrite', (transaction) => markStored(transaction, id, { deletedAt }));
    if (!isHeld && outcome.kind === 'failed') throw new Error(outcome.reason);
    if (!isHeld && !deletedAt) throw new Error('That conversation has been deleted for good.');
    await this.#announce(id);
  }

  async #erase(isDoomed: (summary: Summary) => boolean): Promise<void> {
    for (const id of await transact('readwrite', (transaction) => eraseStored(transaction, isDoomed))) {
      await this.#announce(id);
    }
    // There may be room now.
    await this.flush();
  }

  #announce(id: string): Promise<void> {
    this.#otherTabs().postMessage(id);
    return this.#follow(id);
  }

  /** The browser drops a tab's locks when it closes or crashes, which tells a live request from an abandoned one. */
  #lock(entry: Entry): void {
    entry.streaming ??= new Promise((granted) => {
      const hold = (): Promise<void> => new Promise((unlock) => granted(unlock));
      (this.#locks?.request(streamLock(entry.id), { mode: 'shared' }, hold) ?? hold()).catch(hold);
    });
  }

  #unlock(entry: Entry): void {
    void entry.streaming?.then((unlock) => unlock());
    entry.streaming = undefined;
  }

  async #settleOnceAbandoned(entry: Entry, locks: LockManager): Promise<void> {
    const settle = async (): Promise<void> => {
      await this.#refresh(entry);
      const latest = latestOf(entry);
      if (latest && this.isStreamingElsewhere(entry.id)) void this.save(settleInFlight(latest, 'closed'));
    };
    // As in `#follow`, a failed read is reported by whatever needs it next.
    await locks.request(streamLock(entry.id), settle).catch(() => undefined);
    entry.settling = undefined;
  }
}

export function reasonOf(error: unknown): string {
  const isDiskFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  return isDiskFull ? "This browser's storage is full." : messageOf(error);
}
