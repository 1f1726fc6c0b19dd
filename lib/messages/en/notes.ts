import { fill, messages } from '../catalogue';

export default messages('notes', {
  note: 'Note',
  add: 'Add a note',
  addToRequest: fill('Add a note to the request of iteration {iteration}'),
  placeholder: 'Write a note in Markdown. The model never sees it.',
  done: 'Done',
  edit: 'Edit the note',
  delete: 'Delete the note',
  deleted: 'Deleted the note.',
  nothingToPinTo: 'There is no block or request to pin a note to yet.',
  noRequest: 'No request follows this message yet.',
  none: 'There are no notes yet. Select a block and press A to write one.',
  noneHere: 'This branch has no notes.',
  all: fill({ one: '{count} note', other: '{count} notes' }),
  next: 'Next note',
  previous: 'Previous note',
  request: 'request',
  failedRequest: 'failed request',
});
