import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { merge } from '@/lib/conversation/merge';
import { sameJson } from '@/lib/protocol/json';
import { abandonActivity } from '../activity';
import { openConversation, openLatestOrExample, openSaved } from '../library';
import { library } from '../saving';
import { notify } from '../notices';
import { currentConversation, useWorkbench, type Selection } from '../workbench';

/** Each showing goes over the whole history again, in time that the reading could have had. */
const SHOWING_EVERY_MS = 1000;

/** A conversation on the page while the rest of it is being read. The user may already change it, or leave it. */
export class Preview {
  readonly #before = useWorkbench.getState();
  readonly #unsubscribe: () => void;
  /** As it had been read when it was last shown, and as the user has left it. */
  #shown: Conversation;
  #edited: Conversation;
  #shownAt = performance.now();

  constructor(start: Conversation, selection?: Selection) {
    this.#shown = this.#edited = start;
    openConversation(start, { save: 'never', selection });
    this.#unsubscribe = useWorkbench.subscribe(({ conversation }) => {
      if (conversation.id === start.id) this.#edited = conversation;
    });
  }

  get isOpen(): boolean {
    return currentConversation().id === this.#shown.id;
  }

  grow(read: Conversation): void {
    const isDue = performance.now() - this.#shownAt >= SHOWING_EVERY_MS;
    const conversation = isDue && this.isOpen && !useWorkbench.getState().activity && this.#withEdits(read);
    if (!conversation) return;
    this.#shown = read;
    this.#shownAt = performance.now();
    useWorkbench.setState({ conversation });
  }

  finish(whole: Conversation): void {
    this.#end();
    const merged = this.#withEdits(whole);
    if (merged && this.isOpen)
      return openConversation(merged, { selection: useWorkbench.getState().selection });
    void library.save(merged ?? whole);
    if (!merged) this.#keepEditedPart();
  }

  /** Puts back what was open before, unless the user has begun to work on this. */
  async cancel(): Promise<void> {
    this.#end();
    if (!sameJson({ ...this.#edited, current: 0 }, { ...this.#shown, current: 0 }))
      return this.#keepEditedPart();
    const { ready, conversation, scratch, example, selection } = this.#before;
    if (this.isOpen && !ready) return openLatestOrExample();
    if (!this.isOpen || (await openSaved(conversation.id, selection))) return;
    openConversation(conversation, { save: scratch ? 'never' : 'once-changed', example, selection });
  }

  #end(): void {
    if (this.isOpen) abandonActivity();
    this.#unsubscribe();
  }

  #withEdits(read: Conversation): Conversation | undefined {
    return this.#edited === this.#shown ? read : merge(this.#shown, this.#edited, read);
  }

  #keepEditedPart(): void {
    const part = { ...this.#edited, id: newId(), title: `${this.#edited.title} (the part that you changed)` };
    if (this.isOpen) openConversation(part, { selection: useWorkbench.getState().selection });
    else void library.save(part);
    notify(`You changed it before it was all read, so that is saved by itself as "${part.title}".`, {
      lasting: true,
    });
  }
}
