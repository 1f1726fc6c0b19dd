import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { definition, example, mock, returning, webSearch } from './build';

const ORDER = { carrier: 'Nordpost', status: 'delayed', cents: 4900 };
const ORDER_ID = 'The order number, such as A-1042';

const FIND_ORDER = definition(
  'find_order',
  'Look up one order by its number. Use it before you act on an order. Returns the carrier, the delivery status and the amount paid in cents.',
  { order_id: ORDER_ID },
);

const ISSUE_REFUND = definition(
  'issue_refund',
  'Pay money back to the customer. It cannot be undone, so look the order up first. Returns the id and status of the refund.',
  { order_id: ORDER_ID, cents: { type: 'integer', description: 'The amount to pay back, in cents' } },
);

/** What a first visitor sees. */
export function firstExample(): Conversation {
  return example({
    title: 'Refund a late order',
    prompt: 'Order A-1042 is late. Refund it if the carrier is on strike.',
    tools: [newTool(FIND_ORDER, mock(returning(ORDER))), newTool(ISSUE_REFUND), webSearch()],
    moves: [
      { calls: [{ name: 'find_order', input: { order_id: 'A-1042' }, returns: ORDER }] },
      {
        calls: [
          {
            name: 'web_search',
            input: { query: 'Nordpost strike' },
            returns: ['Nordpost drivers on strike since Monday', 'Parcels pile up at Nordpost depots'],
          },
        ],
      },
      {
        say: "Nordpost has been on strike since Monday. I'll refund the order and look up when deliveries resume.",
        cites: true,
        calls: [
          { name: 'issue_refund', input: { order_id: 'A-1042', cents: 4900 } },
          {
            name: 'web_search',
            input: { query: 'Nordpost resumes' },
            returns: ['Nordpost deliveries resume on Friday'],
          },
        ],
      },
    ],
  });
}
