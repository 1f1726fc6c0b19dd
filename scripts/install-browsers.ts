import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findFirefox } from '@/e2e/support/firefox';
import { findChromium } from '@/lib/server/chromium-path';

const isRoot = process.getuid?.() === 0;
const isDebian =
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

/** Debian's own builds bring their libraries, and work where only package mirrors can be reached. */
const fromDebian = (name: string): string | undefined =>
  isRoot && isDebian
    ? `apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${name}`
    : undefined;

function install(browser: string, command: string): void {
  try {
    execSync(command, { stdio: 'inherit' });
  } catch {
    const variable = `LOOPSTEP_${browser.toUpperCase()}`;
    console.error(`${browser} could not be installed. Put one on the PATH, or name it in ${variable}.`);
    process.exitCode = 1;
  }
}

if (!(await findChromium())) {
  const fromPlaywright = `playwright install --no-shell ${isRoot ? '--with-deps ' : ''}chromium`;
  install('Chromium', fromDebian('chromium') ?? fromPlaywright);
}
if (!findFirefox()) {
  const command = fromDebian('firefox-esr');
  if (command) install('Firefox', command);
  else console.error('There is no Firefox on the PATH or in LOOPSTEP_FIREFOX, so its tests are skipped.');
}
