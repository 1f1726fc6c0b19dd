import { create } from 'zustand';

export type Pane = 'setup' | 'loop' | 'inspector' | 'problems';
export type InspectorTab = 'block' | 'request' | 'response' | 'stream';

/** What is on screen, apart from the conversation. */
interface UiState {
  /** The one pane that a narrow screen shows. */
  readonly pane: Pane;
  readonly folded: Readonly<Partial<Record<Pane, boolean>>>;
  readonly setupTab: string;
  /** The key of the tool in the editor. */
  readonly tool?: string;
  /** Until the user chooses one, the inspector shows the tab that fits the selection. */
  readonly inspectorTab?: InspectorTab;
  /** A name in `components/shell/Dialogs`. */
  readonly dialog?: string;
}

export const useUi = create<UiState>(() => ({
  pane: 'loop',
  folded: { problems: true },
  setupTab: 'tools',
}));

export function foldPane(pane: Pane, folded = !useUi.getState().folded[pane]): void {
  useUi.setState((state) => ({ folded: { ...state.folded, [pane]: folded } }));
}

/** Brings a pane into view, on a screen of any width. */
export function showPane(pane: Pane): void {
  useUi.setState({ pane });
  foldPane(pane, false);
}

export function showTool(key: string): void {
  useUi.setState({ tool: key, setupTab: 'tools' });
  showPane('setup');
}

export const openDialog = (dialog: string): void => useUi.setState({ dialog });
export const closeDialog = (): void => useUi.setState({ dialog: undefined });
