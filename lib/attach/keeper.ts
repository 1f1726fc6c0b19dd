import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import type { Branch, Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { EMPTY_TREE, messagesTo } from '@/lib/conversation/tree';
import { ATTACHED_FORMAT, type Capture } from '@/lib/local-api/attach';
import { sameMessage } from '@/lib/protocol/loose';
import { roleOf } from '@/lib/protocol/blocks';
import type { Library, Listed } from '@/lib/storage/library';
import { Appender, type Deference } from './appender';

/** What the keeper needs to know of the page, and has to tell it. */
export interface KeeperHost {
  deference(id: string): Deference;
  onDiverted(conversation: Conversation, branch: Branch): void;
  /** `conversations` or `withheld` may have changed. */
  onChange(): void;
}

interface Kept {
  /** The conversation as the program alone has made it. */
  program: Conversation;
  /** Where it is saved. */
  place?: { id: string; readonly appender: Appender };
  wasDeleted?: boolean;
}

/** Sorts captures into conversations, as a log's exchanges are sorted, and appends them to the library. */
export class CaptureKeeper {
  readonly #kept = new Map<TreeBuilder, Kept>();
  readonly #log = new ExchangeLog((builder) => this.#isDeleted(this.#kept.get(builder)));
  /** The server sends a capture again until it is acknowledged. */
  readonly #seen = new Set<string>();
  #isWatching = false;

  constructor(
    private readonly library: Library,
    private readonly host: KeeperHost,
  ) {}

  /** Newest first, under their saved ids. */
  get conversations(): Conversation[] {
    return [...this.#kept.values()]
      .flatMap((kept) => (kept.place && !this.#isDeleted(kept) ? { ...kept.program, id: kept.place.id } : []))
      .reverse();
  }

  /** How many requests have continued a conversation that is deleted. */
  get withheld(): number {
    const count = (conversation?: Conversation): number => conversation?.tree.exchanges.length ?? 0;
    return [...this.#kept.values()]
      .filter((kept) => this.#isDeleted(kept))
      .reduce((sum, { program, place }) => sum + count(program) - count(place?.appender.appended), 0);
  }

  /** False for a capture that it already has. */
  add({ id, startedAt, request, version, betas, source, outcome, thread }: Capture): boolean {
    // Ids begin again when the server does.
    const name = `${id} ${startedAt}`;
    if (this.#seen.has(name)) return false;
    const logged = { ...outcome, request, headers: { version, betas }, source };
    const { builder } = this.#log.add(
      thread?.known ? { ...logged, inferred: true } : logged,
      () => new TreeBuilder(ATTACHED_FORMAT),
    );
    const kept = this.#kept.get(builder);
    this.#kept.set(
      builder,
      Object.assign(kept ?? {}, { program: applyUpdate(kept?.program, builder.takeUpdate()) }),
    );
    this.#seen.add(name);
    return true;
  }

  /**
   * `isSaved` once all that was added is written, or belongs to a conversation that the user has deleted. `begun`
   * is the newest conversation that this call made.
   */
  async save(): Promise<{ isSaved: boolean; begun?: Conversation }> {
    if (!this.#isWatching) this.library.watch(({ id }) => this.#followBin(id));
    this.#isWatching = true;
    const behind = [...this.#kept.values()].filter(
      ({ program, place }) => program !== place?.appender.appended,
    );
    for (const kept of behind.filter(({ place }) => !place)) {
      // A library that cannot be read is reported by the write.
      const id = await binnedOrigin(this.library, kept.program).catch(() => undefined);
      if (id && !kept.place)
        Object.assign(kept, { place: { id, appender: new Appender() }, wasDeleted: true });
    }
    const newest = behind.findLast(({ place }) => !place);
    await Promise.all(behind.map((kept) => this.#write(kept)));
    await this.library.flush();
    this.host.onChange();
    return {
      isSaved: this.conversations.every(({ id }) => this.library.statusOf(id) !== 'failed'),
      begun: newest?.place && { ...newest.program, id: newest.place.id },
    };
  }

  /** One that comes back from the bin gets what the program sent meanwhile. */
  #followBin(id: string): void {
    const kept = [...this.#kept.values()].find(({ place }) => place?.id === id);
    if (!kept || Boolean(kept.wasDeleted) === this.#isDeleted(kept)) return;
    kept.wasDeleted = !kept.wasDeleted;
    void this.save();
  }

  /** Where the saved conversation cannot be read or no longer fits, a new one gets all that the program sent. */
  async #write(kept: Kept): Promise<void> {
    const { place } = kept;
    if (!place) return this.#begin(kept);
    let fits = false;
    const outcome = await this.library.update(place.id, (saved) => {
      if (!place.appender.fits(saved)) return saved;
      const onDiverted = (branch: Branch): void => this.host.onDiverted(saved, branch);
      const grown = place.appender.append(saved, kept.program, this.host.deference(saved.id), onDiverted);
      fits = true;
      return grown;
    });
    if (outcome.kind === 'deleted') return;
    if (!fits) await this.#begin(kept);
    else if (outcome.kind === 'saved') place.id = outcome.id;
  }

  async #begin(kept: Kept): Promise<void> {
    const place = (kept.place = { id: newId(), appender: new Appender() });
    const blank = { ...kept.program, id: place.id, tree: EMPTY_TREE, branches: [] };
    await this.library.save(place.appender.append(blank, kept.program));
  }

  #isDeleted(kept: Kept | undefined): boolean {
    const status = kept?.place && this.library.statusOf(kept.place.id);
    return status === 'binned' || status === 'erased';
  }
}

/**
 * The conversation in the bin that a program is carrying on, where this tab missed the start of its run. Of those
 * whose first response is in its history, the one that began furthest along counts, and a living one wins a tie.
 */
async function binnedOrigin(library: Library, program: Conversation): Promise<string | undefined> {
  const history = messagesTo(program.tree, program.tree.exchanges[0]?.parent ?? null);
  if (!history.some((message) => roleOf(message) === 'assistant')) return undefined;
  const furthestOf = async (candidates: readonly Listed[]): Promise<{ id?: string; length: number }> => {
    let furthest: { id?: string; length: number } = { length: 0 };
    for (const { id } of candidates) {
      const saved = await library.load(id);
      if (saved?.imported?.format !== ATTACHED_FORMAT) continue;
      const start = messagesTo(
        saved.tree,
        saved.tree.exchanges.find(({ reply }) => reply != null)?.reply ?? null,
      );
      if (
        start.length > furthest.length &&
        start.every((message, n) => sameMessage(message, history[n] ?? null))
      )
        furthest = { id, length: start.length };
    }
    return furthest;
  };
  const listed = await library.list();
  const binned = await furthestOf(listed.filter(({ deletedAt }) => deletedAt));
  if (!binned.id) return undefined;
  const living = await furthestOf(
    listed.filter(({ deletedAt, title }) => !deletedAt && title === program.title),
  );
  return living.length < binned.length ? binned.id : undefined;
}
