import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffect } from 'react';
import { useWorkbench } from '@/lib/store/workbench';

const NEAR_END_PX = 24;

/** Keeps the end of the timeline in view as it grows, until the user scrolls up or selects something. */
export function useFollowEnd(virtualizer: Virtualizer<HTMLDivElement, Element>): void {
  useEffect(() => keepEndInView(virtualizer), [virtualizer]);
}

function keepEndInView(virtualizer: Virtualizer<HTMLDivElement, Element>): (() => void) | undefined {
  const element = virtualizer.scrollElement;
  if (!element?.firstElementChild) return undefined;
  let following = false;
  let { scrollTop: lastTop, scrollHeight: lastHeight } = element;
  const setFollowing = (follows: boolean): void => {
    following = follows;
    // The list corrects the scroll position as it measures rows, which would pass for the user scrolling up.
    virtualizer.shouldAdjustScrollPositionOnItemSizeChange = follows ? () => false : undefined;
  };
  const follow = (): void => {
    if (following) element.scrollTop = element.scrollHeight;
    [lastTop, lastHeight] = [element.scrollTop, element.scrollHeight];
  };
  const onScroll = (): void => {
    const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX;
    if (atEnd) setFollowing(!useWorkbench.getState().selection);
    // A form that leaves the page moves the position up too, but it changes the height.
    else if (element.scrollTop < lastTop && element.scrollHeight === lastHeight) setFollowing(false);
    [lastTop, lastHeight] = [element.scrollTop, element.scrollHeight];
  };

  setFollowing(!useWorkbench.getState().selection);
  const sizes = new ResizeObserver(follow);
  sizes.observe(element);
  sizes.observe(element.firstElementChild);
  element.addEventListener('scroll', onScroll, { passive: true });
  const unsubscribe = useWorkbench.subscribe(({ selection, activity, conversation }, before) => {
    const started = activity !== undefined && activity !== before.activity;
    const switched = conversation.current !== before.conversation.current;
    if (selection === before.selection && !started && !switched) return;
    setFollowing(!selection);
    follow();
  });
  return () => {
    sizes.disconnect();
    element.removeEventListener('scroll', onScroll);
    unsubscribe();
  };
}
