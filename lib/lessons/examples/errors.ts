import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { definition, example, mock, returning } from './build';

const GET_BALANCE = definition(
  'get_balance',
  "Get the balance of one of the user's accounts. Use it for any question about how much money there is. Returns the amount in euros.",
  { account: 'The name of the account' },
);

const TIMED_OUT = 'The bank timed out. Try again.';
const NO_SUCH_ACCOUNT = 'There is no account called "savings". Did you mean "Savings Plus"?';
const BALANCE = { euros: 1250 };

export default function errors(title: string): Conversation {
  const failures = [TIMED_OUT, NO_SUCH_ACCOUNT].map((content) => ({ content, isError: true }));
  const call = { name: 'get_balance', input: { account: 'savings' } };
  return example({
    title,
    prompt: "What's the balance of my savings account?",
    tools: [newTool(GET_BALANCE, mock(...failures, returning(BALANCE)))],
    moves: [
      { calls: [{ ...call, fails: true, returns: TIMED_OUT }] },
      { say: "That timed out. I'll try again.", calls: [{ ...call, fails: true, returns: NO_SUCH_ACCOUNT }] },
      {
        say: 'The error names the account that I should have asked for.',
        calls: [{ ...call, input: { account: 'Savings Plus' }, returns: BALANCE }],
      },
      { say: 'Your Savings Plus account holds €1,250.' },
    ],
  });
}
