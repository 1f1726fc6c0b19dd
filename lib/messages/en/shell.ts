import { fill, messages } from '../catalogue';

export default messages('shell', {
  loopControls: 'Loop controls',
  back: 'Back',
  step: 'Step',
  run: 'Run',
  stop: 'Stop',
  withShortcut: fill('{action} ({keys})'),
});
