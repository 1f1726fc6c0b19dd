import type { Conversation } from '@/lib/conversation/conversation';

// What was imported may be less than a whole conversation.

/** The format of a file that holds tools and nothing else. */
export const TOOLS_FORMAT = 'Tool definitions';

/** Opens each note which says that some of a conversation is missing. Stored notes have it, so it never changes. */
export const GAP = 'Only part was read.';

export const isGap = (note: string): boolean => note.includes(GAP);

export const isPartial = ({ imported }: Pick<Conversation, 'imported'>): boolean =>
  imported?.notes.some(isGap) ?? false;

export const isToolList = ({ imported }: Conversation): boolean => imported?.format === TOOLS_FORMAT;

export const isEmpty = ({ tree, branches }: Conversation): boolean =>
  tree.messages.length === 0 && branches.every(({ setup }) => setup.tools.length === 0);
