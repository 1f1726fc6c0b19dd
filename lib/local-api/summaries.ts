// What the page and the local server agree on about summarising the traces that the command line named.
import type { PriceList } from '@/lib/protocol/prices';
import type { Group } from '@/lib/util/group';

/** A POST of a list of names from `ServerInfo.files` gets them back, in a group for each trace. */
export const GROUPS_PATH = '/api/groups';
/** A POST of a `SummariesRequest` gets a server-sent event for each trace, in order. Its data is a `Summarised`. */
export const SUMMARIES_PATH = '/api/summaries';

export interface SummariesRequest {
  /** The files of each trace, by their names in `ServerInfo.files`. */
  readonly groups: readonly Group<string>[];
  readonly prices: PriceList;
  /** A log's times may name no zone, and the server must then read them as the page would. */
  readonly timeZone: string;
}

export const ownTimeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;
