// npm runs this on every install. Only a package for use elsewhere needs the build: a tarball, or a git install.
import { installIfStale, run } from './shell.js';

const { INIT_CWD, npm_command: command } = process.env;

if (INIT_CWD !== process.cwd() || ['pack', 'publish'].includes(command)) {
  installIfStale();
  run('npm run build');
}
