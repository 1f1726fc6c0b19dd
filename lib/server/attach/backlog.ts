import type { Capture, CaptureBatch, PackedCapture } from '@/lib/local-api/attach';
import { packCapture } from '@/lib/local-api/captured';

/** Without a page, nothing else would bound the server's memory. */
const MOST_CHARACTERS = 200_000_000;
/** What a request's reference to a message is counted as. */
const REFERENCE_CHARACTERS = 8;
/** The page takes no more than this at a time, so that a long backlog does not stall it. */
const BATCH = { captures: 50, characters: 10_000_000 };

interface Part {
  readonly text: string;
  uses: number;
}

/** The captures that no page has saved yet, with one copy of each message and set-up. */
export class Backlog {
  readonly #captures = new Map<number, PackedCapture<Part>>();
  readonly #parts = new Map<string, Part>();
  readonly #lost = new Set<number>();
  #characters = 0;

  constructor(private readonly mostCharacters = MOST_CHARACTERS) {}

  /** How many have ever been let go without being saved. */
  get lost(): number {
    return this.#lost.size;
  }

  add(capture: Capture): void {
    this.#captures.set(
      capture.id,
      packCapture(capture, (text) => this.#use(text)),
    );
    for (const oldest of this.#captures.keys()) {
      if (this.#characters <= this.mostCharacters) break;
      this.#remove(oldest);
      this.#lost.add(oldest);
    }
  }

  /** One that was let go while the page had it is not lost after all. */
  acknowledge(id: number): void {
    this.#remove(id);
    this.#lost.delete(id);
  }

  oldest(): CaptureBatch {
    const indices = new Map<Part, number>();
    const captures: PackedCapture<number>[] = [];
    let characters = 0;
    const indexOf = (part: Part): number => {
      if (!indices.has(part)) characters += part.text.length;
      const index = indices.get(part) ?? indices.size;
      indices.set(part, index);
      return index;
    };
    for (const capture of this.#captures.values()) {
      captures.push({ ...capture, parts: capture.parts.map(indexOf) });
      if (captures.length === BATCH.captures || characters > BATCH.characters) break;
    }
    return { texts: [...indices.keys()].map(({ text }) => text), captures };
  }

  #use(text: string): Part {
    const part = this.#parts.get(text) ?? { text, uses: 0 };
    if (part.uses++ === 0) {
      this.#parts.set(text, part);
      this.#characters += text.length;
    }
    this.#characters += REFERENCE_CHARACTERS;
    return part;
  }

  #remove(id: number): void {
    for (const part of this.#captures.get(id)?.parts ?? []) {
      this.#characters -= REFERENCE_CHARACTERS;
      if (--part.uses > 0) continue;
      this.#parts.delete(part.text);
      this.#characters -= part.text.length;
    }
    this.#captures.delete(id);
  }
}
