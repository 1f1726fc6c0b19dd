import blocks from './blocks';
import labels from './labels';
import notes from './notes';
import shell from './shell';
import steps from './steps';
import timeline from './timeline';

export default {
  blocks,
  labels,
  notes,
  shell,
  steps,
  timeline,
};
