import type { Conversation } from '@/lib/conversation/conversation';
import type { LoopHost, LoopSources } from './host';
import { run, send, step, type Gate, type Halt } from './loop';

/**
 * The loop with nobody watching: for the command line, lessons, Repeat and tests. Runners share nothing but their
 * sources, so any number can go at once from one conversation.
 */
export class Runner implements LoopHost {
  modelFor: LoopSources['modelFor'];
  resultSources: LoopSources['resultSources'];

  constructor(
    public conversation: Conversation,
    sources: LoopSources,
    public signal = new AbortController().signal,
  ) {
    this.modelFor = sources.modelFor;
    this.resultSources = sources.resultSources;
  }

  read(): Conversation {
    return this.conversation;
  }

  update(change: (conversation: Conversation) => Conversation): void {
    this.conversation = change(this.conversation);
  }

  send(): Promise<Halt | undefined> {
    return send(this, this.signal);
  }

  step(): Promise<Halt | undefined> {
    return step(this, this.signal);
  }

  run(limit?: number, gate?: Gate): Promise<Halt> {
    return run(this, this.signal, limit, gate);
  }
}
