import { createContext } from 'react';

/** Within a menu, whatever can be pressed has to have the role of one of its items. */
export const InMenu = createContext(false);
