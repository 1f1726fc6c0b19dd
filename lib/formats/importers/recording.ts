import { messageOf } from '@/lib/protocol/failure';
import type { Json } from '@/lib/protocol/json';
import {
  checkVersion,
  isExchangeLine,
  isHeader,
  isSharedLine,
  readExchange,
  referencesOf,
} from '@/lib/recording/format';
import type { EarlierLines, ExchangeLine } from '@/lib/recording/format';
import type { Found, InputFile, Reader } from '../importer';
import { Unreadable } from '../limits';
import { addRecorded } from '../recorded';

class LinesSoFar implements EarlierLines {
  readonly byId = new Map<string, unknown>();
  exchange = (id: string): ExchangeLine => this.byId.get(id) as ExchangeLine;
  shared = (id: string): Json => this.byId.get(id) as Json;
}

/** What `loopstep record` and `loopstep test --record` write. */
export default function reader(): Reader {
  const files = new WeakMap<InputFile, LinesSoFar>();

  function read({ value, file, line }: Found): void {
    const earlier = (!isHeader(value) && files.get(file)) || new LinesSoFar();
    files.set(file, earlier);
    if (isHeader(value)) return checkVersion(value);
    if (isSharedLine(value)) earlier.byId.set(value.shared, value.value);
    if (!isExchangeLine(value)) return;
    if (earlier.byId.has(value.exchange) || !referencesOf(value).every((id) => earlier.byId.has(id)))
      return file.omit('Left out the exchanges that repeat an id, or refer to a line that is missing.');
    earlier.byId.set(value.exchange, value);
    const { request, headers, scope, source, endpoint, outcome } = readExchange(value, earlier);
    if (endpoint) return file.note('Left out the HTTP calls that do not ask a model for a response.');
    const begin: InputFile['begin'] = (format) => Object.assign(file.begin(format), { title: scope ?? '' });
    addRecorded({ ...file, begin }, 'Loopstep recording', {
      request,
      headers,
      scope,
      line,
      outcome,
      path: '/v1/messages',
      source: source === 'simulator' ? source : undefined,
    });
  }

  return {
    read(found) {
      try {
        read(found);
      } catch (error) {
        throw error instanceof Unreadable ? error : new Unreadable(messageOf(error), found.line);
      }
    },
  };
}
