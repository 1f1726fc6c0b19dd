import type { Locator, Page } from '@playwright/test';

/** The Monaco editor with this label, once it has loaded. Its text is in `.view-lines`. */
export async function codeEditor(page: Page, label: string): Promise<Locator> {
  const input = page.getByRole('textbox', { name: label, exact: true });
  // Focusing the text area that stands in for Monaco loads it at once.
  await input.first().focus();
  const editor = page.locator('.monaco-editor').filter({ has: input });
  await editor.locator('textarea:focus').waitFor({ state: 'attached' });
  return editor;
}

/** Pastes over the whole text, since typing would have its brackets closed for it. */
export async function setEditorText(page: Page, label: string, text: string): Promise<void> {
  const input = (await codeEditor(page, label)).getByRole('textbox', { name: label, exact: true });
  await input.press('ControlOrMeta+a');
  await input.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}
