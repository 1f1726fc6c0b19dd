import * as monaco from 'monaco-editor/editor';
import 'monaco-editor/features/register.all';
// These only name a language: its grammar is fetched by the first editor that uses it.
import 'monaco-editor/languages/definitions/javascript/register';
import 'monaco-editor/languages/definitions/yaml/register';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import type { JsonObject } from '@/lib/protocol/json';
import { META_SCHEMA } from './meta-schema';
import { META_SCHEMA_ID, type Marker } from './props';

export { monaco };

self.MonacoEnvironment = {
  getWorker: (_id, language) =>
    language === 'json'
      ? new Worker(new URL('./json.worker.ts', import.meta.url), { type: 'module' })
      : new Worker(new URL('./editor.worker.ts', import.meta.url), { type: 'module' }),
};

document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts());

const schemas: JsonObject[] = [];

function registerSchemas(): void {
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    comments: 'error',
    trailingCommas: 'error',
    schemaRequest: 'ignore',
    schemas: [
      { uri: META_SCHEMA_ID, schema: META_SCHEMA },
      ...schemas.map((schema, index) => ({ uri: `schema:${index}`, fileMatch: [`*.${index}.json`], schema })),
    ],
  });
}

registerSchemas();

/** A document is tied to its schema by the end of its path. */
export function modelPath(id: string, language: string, schema: JsonObject | undefined): string {
  if (schema && !schemas.includes(schema)) {
    schemas.push(schema);
    registerSchemas();
  }
  return `${encodeURIComponent(id)}.${schema ? schemas.indexOf(schema) : 'plain'}.${language}`;
}

monaco.languages.registerCompletionItemProvider('yaml', {
  async provideCompletionItems(model, position) {
    const schema = schemas[Number(model.uri.path.split('.').at(-2))];
    if (!schema) return undefined;
    const { startColumn, endColumn } = model.getWordUntilPosition(position);
    const range = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
    const before = model.getValueInRange(new monaco.Range(1, 1, position.lineNumber, startColumn));
    const { completionsAfter } = await import('./yaml-completion');
    const { Property, Value } = monaco.languages.CompletionItemKind;
    return {
      suggestions: completionsAfter(before, schema).map(({ label, isKey, description }) => ({
        label,
        range,
        kind: isKey ? Property : Value,
        insertText: isKey ? `${label}: ` : label,
        documentation: description,
      })),
    };
  },
});

const SEVERITIES: Record<Marker['severity'], monaco.MarkerSeverity> = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  advice: monaco.MarkerSeverity.Info,
};

export function setMarkers(model: monaco.editor.ITextModel, markers: readonly Marker[]): void {
  const placed = markers.map(({ offset, length, severity, message }) => {
    const { startLineNumber, startColumn, endLineNumber, endColumn } = monaco.Range.fromPositions(
      model.getPositionAt(offset),
      model.getPositionAt(offset + length),
    );
    return {
      startLineNumber,
      startColumn,
      endLineNumber,
      endColumn,
      message,
      severity: SEVERITIES[severity],
    };
  });
  monaco.editor.setModelMarkers(model, 'loopstep', placed);
}

/** Monaco takes only hex colours, and a token is a `light-dark()` pair until an element uses it. */
function hexOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}

const SYNTAX_COLOURS = {
  '': 'ink',
  delimiter: 'ink',
  comment: 'muted',
  string: 'ok',
  'string.key.json': 'accent',
  'string.value.json': 'ok',
  number: 'warn',
  keyword: 'server',
  'keyword.json': 'warn',
};

const CHROME_COLOURS = {
  'editor.background': 'panel',
  'editor.foreground': 'ink',
  'editorLineNumber.foreground': 'muted',
  'editorLineNumber.activeForeground': 'ink',
  'editorError.foreground': 'danger',
  'editorWarning.foreground': 'warn',
  'editorInfo.foreground': 'warn',
  'editorWidget.background': 'panel',
  'editorWidget.border': 'line',
  'editorSuggestWidget.selectedBackground': 'selected',
  'editorSuggestWidget.selectedForeground': 'ink',
  'editorSuggestWidget.selectedIconForeground': 'ink',
  'editorSuggestWidget.focusHighlightForeground': 'accent',
  ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, 'ink'])),
};

export const THEME = 'loopstep';

export function applyTheme(dark: boolean): void {
  monaco.editor.defineTheme(THEME, {
    base: dark ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(SYNTAX_COLOURS).map(([token, colour]) => ({ token, foreground: hexOf(colour) })),
    colors: Object.fromEntries(Object.entries(CHROME_COLOURS).map(([part, colour]) => [part, hexOf(colour)])),
  });
}
