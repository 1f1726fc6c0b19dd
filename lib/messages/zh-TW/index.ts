import blocks from './blocks';
import branches from './branches';
import commands from './commands';
import conditions from './conditions';
import examples from './examples';
import exercise from './exercise';
import findings from './findings';
import inspector from './inspector';
import labels from './labels';
import lessonLinks from './lesson-links';
import lessons from './lessons';
import menus from './menus';
import mocks from './mocks';
import notes from './notes';
import palette from './palette';
import parameters from './parameters';
import problems from './problems';
import scenarios from './scenarios';
import search from './search';
import setup from './setup';
import shell from './shell';
import steps from './steps';
import timeline from './timeline';
import tools from './tools';
import turns from './turns';

export default {
  blocks,
  branches,
  commands,
  conditions,
  examples,
  exercise,
  findings,
  inspector,
  labels,
  menus,
  mocks,
  'lesson-links': lessonLinks,
  lessons,
  notes,
  palette,
  parameters,
  problems,
  scenarios,
  search,
  setup,
  shell,
  steps,
  timeline,
  tools,
  turns,
};
