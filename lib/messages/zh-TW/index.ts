import notes from './notes';
import shell from './shell';

export default {
  notes,
  shell,
};
