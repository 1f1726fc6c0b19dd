import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useReducer,
  useRef,
  useState,
  type ReactNode,
  type RefObject,
} from 'react';
import { useIsDark } from '@/lib/store/theme';
import { applyTheme, modelPath, monaco, setMarkers, THEME } from './monaco';
import { LINE_HEIGHT, PADDING, type EditorProps } from './props';

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  theme: THEME,
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: LINE_HEIGHT,
  padding: { top: PADDING, bottom: PADDING },
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 10,
  tabSize: 2,
  tabFocusMode: true,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  editContext: false,
  fixedOverflowWidgets: true,
  folding: false,
  links: false,
  contextmenu: false,
  colorDecorators: false,
  scrollBeyondLastLine: false,
  overviewRulerLanes: 0,
  renderLineHighlight: 'none',
  occurrencesHighlight: 'off',
  wordBasedSuggestions: 'off',
  quickSuggestions: { strings: true, other: true },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  pasteAs: { enabled: false },
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  unicodeHighlight: { ambiguousCharacters: false },
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 8, useShadows: false },
};

/** By document, its cursor and scroll position. Its text and undo stack are in its model, which is never disposed of. */
const viewStates = new Map<string, monaco.editor.ICodeEditorViewState | null>();

interface MonacoEditorProps extends EditorProps {
  /** The text area that Monaco replaces, whose focus and cursor it takes over. */
  readonly standIn: RefObject<HTMLTextAreaElement | null>;
  readonly onHeight: (height: number) => void;
}

export function MonacoEditor(props: MonacoEditorProps): ReactNode {
  const { id, label, value, onChange, language = 'json', schema, markers, standIn, onHeight } = props;
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const frame = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState(false);
  const applying = useRef(false);
  const [edits, countEdit] = useReducer((count: number) => count + 1, 0);
  const seenEdits = useRef(edits);
  const path = modelPath(id, language, schema);
  const dark = useIsDark();
  useLayoutEffect(() => applyTheme(dark), [dark]);

  const onEdit = useEffectEvent((text: string) => {
    countEdit();
    onChange(text);
  });
  useEffect(() => {
    const made = monaco.editor.create(frame.current as HTMLElement, { ...OPTIONS, model: null });
    made.onDidChangeModelContent(() => applying.current || onEdit(made.getValue()));
    made.onDidFocusEditorText(() => setFocused(true));
    made.onDidBlurEditorText(() => setFocused(false));
    setEditor(made);
    return () => made.dispose();
  }, []);

  useLayoutEffect(() => editor?.updateOptions({ ariaLabel: label }), [editor, label]);

  const modelAt = useEffectEvent(
    (uri: monaco.Uri) => monaco.editor.getModel(uri) ?? monaco.editor.createModel(value, language, uri),
  );
  useLayoutEffect(() => {
    if (!editor) return undefined;
    editor.setModel(modelAt(monaco.Uri.parse(path)));
    editor.restoreViewState(viewStates.get(path) ?? null);
    return () => void viewStates.set(path, editor.saveViewState());
  }, [editor, path]);

  useEffect(() => {
    const model = editor?.getModel();
    const isEcho = focused && seenEdits.current !== edits;
    seenEdits.current = edits;
    if (!model || isEcho || model.getValue() === value) return;
    applying.current = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null);
    model.pushStackElement();
    applying.current = false;
  }, [editor, path, value, focused, edits]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!model) return;
    setMarkers(model, markers ?? []);
    const error = markers?.find(({ severity }) => severity === 'error');
    if (error && !editor?.hasTextFocus())
      editor?.revealPositionInCenterIfOutsideViewport(model.getPositionAt(error.offset));
  }, [editor, path, markers]);

  useEffect(() => {
    if (!editor) return undefined;
    onHeight(editor.getContentHeight());
    const listener = editor.onDidContentSizeChange(({ contentHeight }) => onHeight(contentHeight));
    return () => listener.dispose();
  }, [editor, path, onHeight]);

  useEffect(() => {
    const area = standIn.current;
    if (!editor || !area) return;
    const takeOver = (): void => {
      const position = editor.getModel()?.getPositionAt(area.selectionEnd);
      if (position) editor.setPosition(position);
      editor.focus();
    };
    // The text area stays for another render or two, and may get the focus in that time.
    if (area === document.activeElement) takeOver();
    else area.addEventListener('focus', takeOver);
  }, [editor, standIn]);

  return <div ref={frame} className="absolute inset-0" />;
}
