import type { Arrival, AttachNews, AttachSettings, Capture } from '@/lib/local-api/attach';
import { Backlog } from './backlog';

/** A response made in this process, in place of the upstream's. */
export interface Invented extends Pick<Capture, 'source' | 'scenario'> {
  readonly response: Response;
}

export interface Asked {
  readonly arrival: Arrival;
  /** The request as the simulator is to judge it, with nothing taken out. It never leaves the server. */
  body(): string;
}

interface Held extends Asked {
  release(invented?: Invented): void;
}

/** What waits for the page: captures that it has not saved, and requests held for it. */
export class Inbox {
  readonly held = new Map<number, Held>();
  readonly #backlog = new Backlog();
  #settings: AttachSettings;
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
    for (const id of saved) this.#backlog.acknowledge(id);
    const held = [...this.held.values()].map(({ arrival }) => arrival);
    const { lost } = this.#backlog;
    return { settings: this.#settings, held, underWay: this.#underWay, batch: this.#backlog.oldest(), lost };
  }

  add(capture: Capture): void {
    this.#backlog.add(capture);
    this.#ring();
  }

  /** A response can take minutes, and the page would otherwise show no sign of its request. */
  async countWhile<Answer>(answering: Promise<Answer>): Promise<Answer> {
    this.#underWay++;
    this.#ring();
    return answering.finally(() => {
      this.#underWay--;
      this.#ring();
    });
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
