/** A `ref` for what takes the place of the button that was pressed, so that the keyboard can go straight on. */
export const focusOnArrival = (element: HTMLElement | null): void => element?.focus();
