import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findChromium } from '@/lib/server/chromium-path';

const isRoot = process.getuid?.() === 0;
const isDebian =
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

// Debian's own build brings its libraries, and works where only package mirrors can be reached.
const install =
  isRoot && isDebian
    ? 'apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium'
    : `playwright install --no-shell ${isRoot ? '--with-deps ' : ''}chromium`;

if (!(await findChromium())) {
  try {
    execSync(install, { stdio: 'inherit' });
  } catch {
    console.error('Chromium could not be installed. Put one on the PATH, or name it in LOOPSTEP_CHROMIUM.');
    process.exitCode = 1;
  }
}
