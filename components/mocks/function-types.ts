import { javascriptDefaults, ScriptTarget } from 'monaco-editor/languages/features/typescript/register';
// Sets up the environment that is extended below.
import '@/components/editor/monaco';
import { shapeOf } from '@/lib/formats/export/shape';
import { typescriptType } from '@/lib/formats/export/typescript-type';
import type { Json } from '@/lib/protocol/json';

// TypeScript's language service is the largest thing that Loopstep ships, so only this editor knows of it.
const shared = self.MonacoEnvironment;
self.MonacoEnvironment = {
  getWorker: (id, language) =>
    language !== 'javascript' && shared?.getWorker
      ? shared.getWorker(id, language)
      : new Worker(new URL('./javascript.worker.ts', import.meta.url), { type: 'module' }),
};

/** `ModuleDetectionKind.Force`, without which every open mock would share one scope. */
const EACH_FILE_A_MODULE = 3;

javascriptDefaults.setCompilerOptions({
  target: ScriptTarget.ESNext,
  lib: ['es2023'],
  allowJs: true,
  checkJs: true,
  allowNonTsExtensions: true,
  moduleDetection: EACH_FILE_A_MODULE,
});
javascriptDefaults.setDiagnosticsOptions({ noSuggestionDiagnostics: true });

const GLOBALS = `
/** Return text or JSON, throw an Error for an error result, or return nothing to pass the call on. */
type Respond = (input: Input, state: Record<string, any>, call: Call) => unknown;
interface Call {
  id: string;
  /** The tool, or the member of a toolset. */
  name: string;
  /** The call is already running, and this asks for its next result. */
  resumed?: boolean;
  /** Like state, but one object for the functions of all tools. */
  shared: Record<string, any>;
}
/** A result with content blocks, such as an image, or with a flag. */
declare function result(fields: { content?: string | object[]; isError?: boolean; running?: boolean }): object;
/** Shown by Try it. */
declare const console: Record<'log' | 'info' | 'warn' | 'error', (...values: unknown[]) => void>;
`;

export function declareInput(schema: Json | undefined): void {
  const input = schema ? typescriptType(shapeOf(schema)) : 'Record<string, any>';
  javascriptDefaults.addExtraLib(`type Input = ${input};${GLOBALS}`, 'mock.d.ts');
}
