import blocks from './blocks';
import branches from './branches';
import findings from './findings';
import inspector from './inspector';
import labels from './labels';
import menus from './menus';
import notes from './notes';
import problems from './problems';
import scenarios from './scenarios';
import search from './search';
import setup from './setup';
import shell from './shell';
import steps from './steps';
import timeline from './timeline';

export default {
  blocks,
  branches,
  findings,
  inspector,
  labels,
  menus,
  notes,
  problems,
  scenarios,
  search,
  setup,
  shell,
  steps,
  timeline,
};
