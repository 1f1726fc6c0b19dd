import { create } from 'zustand';

export const VIEW_NAMES = ['loop', 'profile', 'traces', 'suite'] as const;
export type View = (typeof VIEW_NAMES)[number];
/** The parts of the Loop view. */
export type Pane = 'setup' | 'loop' | 'inspector' | 'problems';
export type InspectorTab = 'block' | 'request' | 'response' | 'stream';
/** Each has its component in `components/shell/Dialogs`. */
export type DialogName =
  | 'attach'
  | 'breakpoints'
  | 'catalogue'
  | 'compare'
  | 'edit'
  | 'exercise'
  | 'explain'
  | 'export'
  | 'infer-schema'
  | 'mcp'
  | 'open'
  | 'palette'
  | 'paste-tools'
  | 'repair'
  | 'repeat'
  | 'rescue'
  | 'save-case'
  | 'share'
  | 'shortcuts'
  | 'tools';

/** What is on screen, apart from the conversation. */
interface UiState {
  readonly view: View;
  /** The one pane that a narrow screen shows. */
  readonly pane: Pane;
  readonly folded: Readonly<Partial<Record<Pane, boolean>>>;
  readonly setupTab: string;
  /** The key of the tool in the editor. */
  readonly tool?: string;
  /** Until the user chooses one, the inspector shows the tab that fits the selection. */
  readonly inspectorTab?: InspectorTab;
  /** Only the HTML report has `about`. */
  readonly dialog?: DialogName | 'about';
}

export const useUi = create<UiState>(() => ({
  view: 'loop',
  pane: 'loop',
  folded: { problems: true },
  setupTab: 'tools',
}));

export const showView = (view: View): void => useUi.setState({ view });

/** Leaves a view of many conversations for one in which the open conversation can be seen. */
export function showConversation(): void {
  if (useUi.getState().view !== 'profile') showPane('loop');
}

export function foldPane(pane: Pane, folded = !useUi.getState().folded[pane]): void {
  useUi.setState((state) => ({ folded: { ...state.folded, [pane]: folded } }));
}

/** Brings a pane into view, from any view and on a screen of any width. */
export function showPane(pane: Pane): void {
  useUi.setState({ view: 'loop', pane });
  foldPane(pane, false);
}

export function showTool(key: string): void {
  useUi.setState({ tool: key, setupTab: 'tools' });
  showPane('setup');
}

export const openDialog = (dialog: NonNullable<UiState['dialog']>): void => useUi.setState({ dialog });
export const closeDialog = (): void => useUi.setState({ dialog: undefined });
