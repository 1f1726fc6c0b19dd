import { messages } from '../catalogue';

export default messages('exercise', {
  make: 'Make an exercise',
  about:
    'A lesson that replays this branch on the simulator, with a step for each iteration that has a note. Reword it here or in your editor. Keys are taken out, but the rest of the messages and results stay, so read it before you hand it out.',
  making: 'Writing the lesson, and playing it through…',
  file: 'Lesson file',
  play: 'Play it',
  download: 'Download',
});
