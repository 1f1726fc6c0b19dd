import { fill, messages } from '../catalogue';

export default messages('turns', {
  addCall: 'Add a call',
  assistantText: 'Assistant text',
  failed: 'failed',
  inputBreaks: 'The input breaks the schema:',
  inputFits: 'input fits the schema ✓',
  inputOfCall: fill('Input of call {number}'),
  inputUnchecked: fill('The input could not be checked, since {why}.'),
  nameOfCall: fill('Name of call {number}'),
  noCall: 'no call',
  openInFull: 'Open in the full view',
  openIteration: fill('Open iteration {iteration}'),
  removeCall: fill('Remove call {number}'),
  textIfAny: 'Text, if any',
  useTurn: 'Use turn',
  writeTurn: "Write the assistant's turn",
  yourTurnToWrite: 'Your turn: reply as the assistant',
});
