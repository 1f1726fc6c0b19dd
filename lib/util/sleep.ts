/** Without a time, it only lets the event loop have a turn. */
export const sleep = (ms?: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
