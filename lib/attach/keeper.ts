import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import type { Branch, Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { EMPTY_TREE, type Outcome } from '@/lib/conversation/tree';
import { ATTACHED_FORMAT, type Capture } from '@/lib/local-api/attach';
import { asString } from '@/lib/protocol/json';
import type { Library } from '@/lib/storage/library';
import { Appender, type Deference } from './appender';
import { binnedOrigin, livingOrigin } from './joint';
import { totalToolTime } from './tool-time';

/** What the keeper needs to know of the page, and has to tell it. */
export interface KeeperHost {
  deference(id: string): Deference;
  onDiverted(conversation: Conversation, branch: Branch): void;
  /** `conversations` or `withheld` may have changed. */
  onChange(): void;
}

/** A conversation as the program alone has made it, since this tab began to receive it. */
export interface Received extends Conversation {
  /** In milliseconds, with the time before that too. */
  readonly toolTime: number;
}

interface Kept {
  /** The conversation as the program alone has made it. */
  program: Conversation;
  /** Where it is saved. */
  place?: { id: string; readonly appender: Appender };
  toolTime?: number;
  wasDeleted?: boolean;
  /** The first of its requests that this tab has seen was marked as a retry. */
  readonly isRetry: boolean;
}

const nameOf = ({ startedAt, durationMs, requestId, response }: Outcome): string =>
  [startedAt, durationMs, requestId, asString(response?.id)].join(' ');

/** Sorts captures into conversations, as a log's exchanges are sorted, and appends them to the library. */
export class CaptureKeeper {
  readonly #kept = new Map<TreeBuilder, Kept>();
  readonly #log = new ExchangeLog((builder) => this.#isDeleted(this.#kept.get(builder)));
  /** The server sends a capture again until it is acknowledged. */
  readonly #seen = new Set<string>();
  readonly #savedEarlier = new Set<string>();
  #isWatching = false;

  constructor(
    private readonly library: Library,
    private readonly host: KeeperHost,
  ) {}

  /** Newest first, under their saved ids. */
  get conversations(): Received[] {
    return [...this.#kept.values()]
      .flatMap((kept) =>
        kept.place && !this.#isDeleted(kept)
          ? { ...kept.program, id: kept.place.id, toolTime: kept.toolTime ?? 0 }
          : [],
      )
      .reverse();
  }

  /** How many requests have continued a conversation that is deleted. */
  get withheld(): number {
    const count = (conversation?: Conversation): number => conversation?.tree.exchanges.length ?? 0;
    return [...this.#kept.values()]
      .filter((kept) => this.#isDeleted(kept))
      .reduce((sum, { program, place }) => sum + count(program) - count(place?.appender.appended), 0);
  }

  /** For the first batch after a tab takes over. The one before may have saved some of it, with no time to tell the server. */
  async recall(batch: readonly Capture[]): Promise<void> {
    const since = Math.min(...batch.map(({ startedAt }) => startedAt));
    for (const { id, updatedAt = 0 } of await this.library.list()) {
      const saved = updatedAt >= since ? await this.library.load(id) : undefined;
      if (saved?.imported?.format !== ATTACHED_FORMAT) continue;
      for (const exchange of saved.tree.exchanges) this.#savedEarlier.add(nameOf(exchange));
    }
  }

  /** False for a capture that it already has. */
  add({ id, startedAt, request, version, betas, source, outcome, thread, retries }: Capture): boolean {
    // Ids begin again when the server does.
    const name = `${id} ${startedAt}`;
    if (this.#seen.has(name) || this.#savedEarlier.has(nameOf(outcome))) return false;
    const logged = { ...outcome, request, headers: { version, betas }, source };
    const { builder } = this.#log.add(
      thread?.known ? { ...logged, inferred: true } : logged,
      () => new TreeBuilder(ATTACHED_FORMAT),
    );
    const kept = this.#kept.get(builder);
    this.#kept.set(
      builder,
      Object.assign(kept ?? { isRetry: Boolean(retries) }, {
        program: applyUpdate(kept?.program, builder.takeUpdate()),
      }),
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
    // A library that cannot be read is reported by the write.
    for (const kept of behind.filter(({ place }) => !place)) await this.#findOrigin(kept).catch(() => {});
    const newest = behind.findLast(({ place }) => !place);
    await Promise.all(behind.map((kept) => this.#write(kept)));
    await this.library.flush();
    this.host.onChange();
    return {
      isSaved: this.conversations.every(({ id }) => this.library.statusOf(id) !== 'failed'),
      begun: newest?.place && { ...newest.program, id: newest.place.id },
    };
  }

  /** This tab may have missed the start of the program's run. */
  async #findOrigin(kept: Kept): Promise<void> {
    const { program, isRetry } = kept;
    const taken = new Set(Array.from(this.#kept.values(), ({ place }) => place?.id));
    const binned = await binnedOrigin(this.library, program);
    const id =
      binned ??
      (await livingOrigin(this.library, program, { isRetry, isTaken: (other) => taken.has(other) }));
    if (id && !kept.place)
      Object.assign(kept, {
        place: { id, appender: new Appender(isRetry) },
        wasDeleted: binned !== undefined,
      });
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
      kept.toolTime = totalToolTime(grown.tree);
      return grown;
    });
    if (outcome.kind === 'deleted') return;
    if (!fits) await this.#begin(kept);
    else if (outcome.kind === 'saved') place.id = outcome.id;
  }

  async #begin(kept: Kept): Promise<void> {
    const place = (kept.place = { id: newId(), appender: new Appender() });
    const blank = { ...kept.program, id: place.id, tree: EMPTY_TREE, branches: [] };
    kept.toolTime = totalToolTime(kept.program.tree);
    await this.library.save(place.appender.append(blank, kept.program));
  }

  #isDeleted(kept: Kept | undefined): boolean {
    const status = kept?.place && this.library.statusOf(kept.place.id);
    return status === 'binned' || status === 'erased';
  }
}
