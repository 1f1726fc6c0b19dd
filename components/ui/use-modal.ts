import { useLayoutEffect, useRef, type RefObject } from 'react';

/** For a `dialog` element that is modal while it is mounted. */
export function useModal(): RefObject<HTMLDialogElement | null> {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => {
      // Closing, unlike removing, gives the focus back. Chromium gives a field its caret only on a fresh focus.
      dialog?.close();
      const field = document.querySelector<HTMLElement>(':is(input, textarea):focus');
      field?.blur();
      field?.focus({ preventScroll: true });
    };
  }, []);
  return ref;
}
