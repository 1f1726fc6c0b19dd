import { createContext } from 'react';

/** Around a row that the current branch does not hold, because it was trimmed away or is yet to come: a branch that does. */
export const OtherChapter = createContext<number | undefined>(undefined);
