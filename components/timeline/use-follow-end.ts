import { useEffect, type RefObject } from 'react';
import { useWorkbench } from '@/lib/store/workbench';

const NEAR_END_PX = 24;

/** Keeps the end of the timeline in view as it grows, until the user scrolls up or selects something. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return undefined;
    let following = !useWorkbench.getState().selection;
    let lastTop = element.scrollTop;
    const follow = (): void => {
      if (following) element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    };
    const onScroll = (): void => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX;
      if (atEnd) following = !useWorkbench.getState().selection;
      else if (element.scrollTop < lastTop) following = false;
      lastTop = element.scrollTop;
    };

    const sizes = new ResizeObserver(follow);
    sizes.observe(element);
    sizes.observe(element.firstElementChild);
    element.addEventListener('scroll', onScroll, { passive: true });
    const unsubscribe = useWorkbench.subscribe(({ selection, activity, conversation }, before) => {
      const started = activity !== undefined && activity !== before.activity;
      const switched = conversation.current !== before.conversation.current;
      if (selection === before.selection && !started && !switched) return;
      following = !selection;
      follow();
    });
    return () => {
      sizes.disconnect();
      element.removeEventListener('scroll', onScroll);
      unsubscribe();
    };
  }, [scroller]);
}
