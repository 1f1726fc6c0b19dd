import { readdirSync, readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { ALLOWED } from './allowed';
import { importFaults } from './rules';

const SOURCE = /\.tsx?$/;
const FOR_TESTS = /\.test\.tsx?$|\/test-[^/]+$/;

const paths = ['app', 'components', 'lib']
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' }).map(
      (path) => `${root}/${path.replaceAll(sep, '/')}`,
    ),
  )
  .filter((path) => SOURCE.test(path) && !FOR_TESTS.test(path));

const faults = importFaults(new Map(paths.map((path) => [path, readFileSync(path, 'utf8')])), ALLOWED);
if (faults.length > 0) {
  console.error([...faults, 'What each folder may import is in scripts/imports/allowed.ts.'].join('\n'));
  process.exitCode = 1;
}
