import { cpus } from 'node:os';
import { modulesIn } from '../modules';
import type { Suite } from './suite';

const rounded = (value: number): number => Number(value.toPrecision(3));

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for await (const [title, suite] of modulesIn<Suite>(new URL('suites/', import.meta.url))) {
  console.log(`\n${title}`);
  for await (const { name, value, unit, target } of suite()) {
    const verdict =
      target === undefined ? '' : `(target ${rounded(target)}: ${value <= target ? 'met' : 'MISSED'})`;
    console.log(`  ${name.padEnd(64)} ${rounded(value)} ${unit} ${verdict}`);
  }
}
