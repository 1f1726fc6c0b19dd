import { toCurl } from './curl';
import { toPython } from './python';
import { toTypeScript } from './typescript';

/** By the name that `loopstep convert --to` takes. */
export const CODE_EXPORTERS = { typescript: toTypeScript, python: toPython, curl: toCurl };
