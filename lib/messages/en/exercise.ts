import { messages } from '../catalogue';

export default messages('exercise', {
  make: 'Make an exercise',
  about:
    'A lesson that replays this branch on the simulator, with a step for each iteration that has a note. Reword it here or in your editor. It holds the messages and results as they are, so read it before you hand it out.',
  making: 'Writing the lesson, and playing it through…',
  file: 'Lesson file',
  play: 'Play it',
  download: 'Download',
});
