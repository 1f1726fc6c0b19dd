import type { Arrival, AttachNews, AttachSettings, Capture } from '@/lib/local-api/attach';

const MOST_CAPTURES = 1000;
const MOST_CHARACTERS = 100_000_000;
/** The page takes this many at a time, so that a full buffer does not stall it. */
const BATCH = 50;

/** A reply made in this process, in place of the upstream's. */
export interface Invented extends Pick<Capture, 'source' | 'scenario'> {
  readonly response: Response;
}

interface Held {
  readonly arrival: Arrival;
  release(reply?: Invented): void;
}

const sizeOf = ({ body, answer }: Capture): number => body.length + (answer?.body.length ?? 0);

/** What waits for the page: captures that it has not saved, and requests held for it. */
export class Inbox {
  readonly held = new Map<number, Held>();
  #settings: AttachSettings;
  #captures: Capture[] = [];
  #dropped = 0;
  #underWay = 0;
  #page: ReadableStreamDefaultController<Uint8Array> | undefined;

  constructor(settings: AttachSettings) {
    this.#settings = settings;
  }

  get settings(): AttachSettings {
    return this.#settings;
  }

  configure(change: Partial<AttachSettings>): void {
    this.#settings = { ...this.#settings, ...change };
    if (!this.#isHolding) for (const held of this.held.values()) held.release();
    this.#ring();
  }

  /** A byte whenever there is news. One page listens at a time, so that no capture is saved twice. */
  listen(): ReadableStream<Uint8Array> {
    let page: ReadableStreamDefaultController<Uint8Array>;
    return new ReadableStream({
      start: (controller) => {
        this.#page?.close();
        this.#page = page = controller;
        this.#ring();
      },
      cancel: () => {
        if (this.#page !== page) return;
        this.#page = undefined;
        this.configure({ hold: false });
      },
    });
  }

  news(saved: readonly number[]): AttachNews {
    const dropped = this.#dropped;
    this.#dropped = 0;
    this.#captures = this.#captures.filter(({ id }) => !saved.includes(id));
    const held = [...this.held.values()].map(({ arrival }) => arrival);
    const captures = this.#captures.slice(0, BATCH);
    return { settings: this.#settings, held, underWay: this.#underWay, captures, dropped };
  }

  add(capture: Capture): void {
    this.#captures.push(capture);
    let size = this.#captures.reduce((sum, kept) => sum + sizeOf(kept), 0);
    while (this.#captures.length > MOST_CAPTURES || size > MOST_CHARACTERS) {
      for (const oldest of this.#captures.splice(0, 1)) size -= sizeOf(oldest);
      this.#dropped++;
    }
    this.#ring();
  }

  /** An answer can take minutes, and the page would otherwise show no sign of its request. */
  async countWhile<Answer>(answering: Promise<Answer>): Promise<Answer> {
    this.#underWay++;
    this.#ring();
    return answering.finally(() => {
      this.#underWay--;
      this.#ring();
    });
  }

  /** Waits at the breakpoint, if one is set, until the page decides or either side leaves. */
  async hold(arrival: Arrival, programLeft: AbortSignal): Promise<Invented | undefined> {
    if (!this.#isHolding || programLeft.aborted) return undefined;
    const reply = await new Promise<Invented | undefined>((release) => {
      this.held.set(arrival.id, { arrival, release });
      programLeft.addEventListener('abort', () => release(undefined));
      this.#ring();
    });
    this.held.delete(arrival.id);
    this.#ring();
    return reply;
  }

  get #isHolding(): boolean {
    return this.#settings.hold && this.#settings.mode !== 'off' && this.#page !== undefined;
  }

  #ring(): void {
    if (this.#page?.desiredSize) this.#page.enqueue(Uint8Array.of(10));
  }
}
