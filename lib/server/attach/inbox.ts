import { titleOf } from '@/lib/conversation/title';
import type { Outcome } from '@/lib/conversation/tree';
import type { Arrival, AttachNews, AttachSettings, Capture, UnderWay } from '@/lib/local-api/attach';
import { asList } from '@/lib/protocol/json';
import type { Delivery, Observer } from './answer';
import type { Asked } from './arrivals';
import { Backlog } from './backlog';
import type { Invented } from './invent';

/** How often the page hears of a stream's progress, at most. */
const PROGRESS_MS = 80;
/** Of the requests that are under way, how many come with their response so far. */
const MOST_FOLLOWED = 4;

interface Held extends Asked {
  release(invented?: Invented): void;
}

/** What waits for the page: captures that it has not saved, and requests held for it. */
export class Inbox implements Observer {
  readonly held = new Map<number, Held>();
  readonly #backlog = new Backlog();
  #settings: AttachSettings;
  readonly #underWay = new Map<number, { arrival: Arrival; soFar: () => Outcome }>();
  #isRingDue = false;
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
    for (const id of saved) this.#backlog.acknowledge(id);
    const held = [...this.held.values()].map(({ arrival }) => arrival);
    const { lost } = this.#backlog;
    const underWay = [...this.#underWay.values()].map(({ arrival, soFar }, index): UnderWay => {
      const { id, startedAt, request } = arrival;
      const { response, fragments } = index < MOST_FOLLOWED ? soFar() : {};
      return { id, startedAt, title: titleOf(asList(request.messages)[0] ?? null), response, fragments };
    });
    return { settings: this.#settings, held, underWay, batch: this.#backlog.oldest(), lost };
  }

  /** Only turns are captured, not token counts or model lists. */
  add(capture: Capture, { endpoint }: Delivery): void {
    if (endpoint) return;
    this.#underWay.delete(capture.id);
    this.#backlog.add(capture);
    this.#ring();
  }

  progress(arrival: Arrival, soFar: () => Outcome): void {
    this.#underWay.set(arrival.id, { arrival, soFar });
    if (this.#isRingDue) return;
    this.#isRingDue = true;
    setTimeout(() => {
      this.#isRingDue = false;
      this.#ring();
    }, PROGRESS_MS).unref();
  }

  /** Waits at the breakpoint, if one is set, until the page decides or either side leaves. */
  async hold(asked: Asked, programLeft: AbortSignal): Promise<Invented | undefined> {
    if (!this.#isHolding || programLeft.aborted) return undefined;
    const invented = await new Promise<Invented | undefined>((release) => {
      this.held.set(asked.arrival.id, { ...asked, release });
      programLeft.addEventListener('abort', () => release(undefined));
      this.#ring();
    });
    this.held.delete(asked.arrival.id);
    this.#ring();
    return invented;
  }

  get #isHolding(): boolean {
    return this.#settings.hold && this.#settings.mode !== 'off' && this.#page !== undefined;
  }

  #ring(): void {
    if (this.#page?.desiredSize) this.#page.enqueue(Uint8Array.of(10));
  }
}
