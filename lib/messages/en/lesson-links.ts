import { fill, messages } from '../catalogue';

/** What the workbench says of the lessons. The titles are those of their files. */
export default messages('lesson-links', {
  lessons: 'Lessons',
  lesson: fill('Lesson: {title}'),
  'title:contract': 'The contract',
  'title:schemas': 'Schemas and descriptions',
  'title:loop': 'The loop',
  'title:parallel': 'Parallel calls',
  'title:errors': 'Errors and recovery',
  'title:where-tools-run': 'Where tools run',
  'title:pause-turn': "The server's own loop",
  'title:mixed-turn': 'The mixed turn',
  'title:endings': 'Other ways a loop ends',
  'title:when-to-use': 'When to use a tool',
  'title:broken-traces': 'Six broken traces',
});
