import { Editor, type OnMount } from '@monaco-editor/react';
import {
  useEffect,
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

interface MonacoEditorProps extends EditorProps {
  /** The text area that Monaco replaces, whose focus and cursor it takes over. */
  readonly standIn: RefObject<HTMLTextAreaElement | null>;
  readonly onHeight: (height: number) => void;
}

export function MonacoEditor(props: MonacoEditorProps): ReactNode {
  const { id, label, value, onChange, language = 'json', schema, markers, standIn, onHeight } = props;
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  const [focused, setFocused] = useState(false);
  const applying = useRef(false);
  const [edits, countEdit] = useReducer((count: number) => count + 1, 0);
  const seenEdits = useRef(edits);
  const path = modelPath(id, language, schema);
  const dark = useIsDark();
  useLayoutEffect(() => applyTheme(dark), [dark]);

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
    if (editor) onHeight(editor.getContentHeight());
  }, [editor, path, onHeight]);

  const onMount: OnMount = (mounted) => {
    mounted.onDidContentSizeChange(({ contentHeight }) => onHeight(contentHeight));
    mounted.onDidFocusEditorText(() => setFocused(true));
    mounted.onDidBlurEditorText(() => setFocused(false));
    setEditor(mounted);
    const area = standIn.current;
    if (!area) return;
    const takeOver = (): void => {
      const position = mounted.getModel()?.getPositionAt(area.selectionEnd);
      if (position) mounted.setPosition(position);
      mounted.focus();
    };
    // The text area stays for another render or two, and may get the focus in that time.
    if (area === document.activeElement) takeOver();
    else area.addEventListener('focus', takeOver);
  };

  return (
    <Editor
      path={path}
      language={language}
      defaultValue={value}
      theme={THEME}
      loading={null}
      keepCurrentModel
      options={{ ...OPTIONS, ariaLabel: label }}
      onMount={onMount}
      onChange={(text = '') => {
        if (applying.current) return;
        countEdit();
        onChange(text);
      }}
    />
  );
}
