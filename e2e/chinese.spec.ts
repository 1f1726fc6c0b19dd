import { expect, test, type Page } from '@playwright/test';
import { builtIn } from '../lib/lessons/built-in';
import { LESSON_IDS, lessonPath } from '../lib/lessons/catalogue';

test.use({ locale: 'zh-TW' });

/** Allowed too are JSON's quoted strings, and any word with `_`, `.`, `-`, `/`, `…` or a digit in it. */
const ALLOWED = new Set(
  Object.values({
    names: 'Loopstep Claude Anthropic OpenAI Haiku Chromium Bash TypeScript JavaScript Markdown English',
    terms: 'API SDK JSON HTTP POST MCP Beta beta Schema schema shell token id ms Ctrl Shift Enter Esc',
    api: `user assistant tool text thinking content input messages tools strict required refusal compaction running prefill
      auto any none adaptive enabled disabled low medium high xhigh max true false null
      string number integer boolean array object`,
    tools: 'bash ls memory wait lookup weather city path calculator',
  }).flatMap((words) => words.split(/\s+/)),
);

/** What is shown or read out, less code and whatever says that it is in English, as the API's errors do. */
async function englishIn(page: Page): Promise<string[]> {
  const texts = await page.evaluate(() =>
    [...document.body.querySelectorAll('*')].flatMap((element) => {
      const isShown = (element.closest('select') ?? element).checkVisibility();
      if (!isShown || element.closest('code, pre, samp, body [lang=en], .monaco-editor')) return [];
      const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
      const attributes = ['title', 'aria-label', 'placeholder', 'alt', 'label'];
      return [
        own.map((node) => node.textContent).join(''),
        ...attributes.map((name) => element.getAttribute(name) ?? ''),
      ];
    }),
  );
  // The list of branches has the API's error as a tooltip, which cannot be marked as English.
  const isApiError = (text) => /^(?:messages|tools)[.:]|^Tool '|^This model does not/.test(text);
  const isEnglish = (word) => /^[a-z]{2,}$/i.test(word) && !ALLOWED.has(word);
  return texts
    .filter((text) => !isApiError(text))
    .filter((text) =>
      text
        .replace(/"(?:\\.|[^"])*"/g, '')
        .match(/[/…]?\w+(?:[.-]\w+)*/g)
        ?.some(isEnglish),
    );
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

for (const id of LESSON_IDS) {
  test(`the lesson ${id} shows no English but the API's, whatever is chosen`, async ({ page }) => {
    const stray = new Set<string>();
    const look = async () => {
      await expect(page.getByText(/^(檢查中…|載入中)$/)).toHaveCount(0);
      for (const text of await englishIn(page)) stray.add(text);
    };
    const lookThrough = async (tabs) => {
      for (const tab of await tabs.all()) {
        await tab.click();
        await expect(page.locator(`[id="${await tab.getAttribute('aria-controls')}"]`)).not.toBeEmpty();
        await look();
      }
    };
    const problems = page.getByRole('region', { name: '問題' });
    const lookAtProblems = async () => {
      await look();
      for (const finding of await problems
        .locator('[aria-expanded=false]')
        .all()
        .then((all) => all.reverse())) {
        await finding.click();
        await look();
      }
      if (
        !(await button(problems, '全部修復…').isVisible()) ||
        (await button(problems, '全部修復…').isDisabled())
      )
        return;
      await button(problems, '全部修復…').click();
      await expect(button(page, '套用到新分支')).toBeVisible();
      await look();
      await page.keyboard.press('Escape');
    };

    await page.goto(lessonPath(id));
    const guide = page.getByRole('complementary', { name: '課程指引' });
    await button(page, '收合或展開檢視器').click();
    await page.getByTitle('顯示或隱藏問題').click();
    await expect(problems).toBeVisible();
    const { steps } = builtIn(id, 'zh-TW');
    for (const [index, { choices = [] }] of steps.entries()) {
      if (index > 0) await button(guide, '下一步').click();
      await expect(guide.getByRole('heading', { level: 3 })).toContainText(`${index + 1} / ${steps.length}`);
      await lookAtProblems();
      for (const choice of await guide.getByRole('group').getByRole('button').all()) {
        await choice.click();
        await expect(choice.locator('.lucide-circle')).toHaveCount(0);
        await lookAtProblems();
      }
      if (choices.length === 0) await button(guide, '示範給我看').click();
      await expect(guide.getByRole('status').getByRole('button')).toBeVisible();
      await look();
    }
    await page.locator('[data-block] button').first().click();
    await lookThrough(page.getByRole('tablist', { name: '檢視器' }).getByRole('tab'));
    await lookThrough(page.getByRole('tablist', { name: '工具' }).getByRole('tab'));
    await lookThrough(page.getByRole('tablist', { name: '設定' }).getByRole('tab'));
    for (const name of [/^對話：/, /^分支：/, /^模型來源：/]) {
      await page.getByRole('button', { name }).click();
      await expect(page.locator(':popover-open').getByRole('button').first()).toBeVisible();
      await look();
      await page.keyboard.press('Escape');
    }
    expect([...stray]).toEqual([]);
  });
}

test('a switch in another tab leaves this one its language and its way forward', async ({
  page,
  context,
}) => {
  await page.goto(lessonPath('contract'));
  await button(page, '示範給我看').click();
  const other = await context.newPage();
  await other.goto(lessonPath('errors'));
  await other.getByRole('combobox', { name: '語言' }).selectOption('en');
  await button(page, '下一步').click();
  await expect(page.getByRole('heading', { name: '步驟 2 / 3' })).toBeVisible();
});

test('the whole page follows the switch, findings included, and the workbench is in English', async ({
  page,
}) => {
  await page.goto(lessonPath('broken-traces'));
  const finding = page.locator('[data-finding=missing-result]');
  await expect(finding).toContainText('整段歷史中都沒有');
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-TW');
  await page.getByRole('combobox', { name: '語言' }).selectOption('en');
  await expect(finding).toContainText('There is no result');
  await expect(button(page, 'Step')).toBeVisible();
  await page.getByRole('combobox', { name: 'Language' }).selectOption('zh-TW');
  await expect(button(page, '單步')).toBeVisible();
  await button(page, '帶到工作台').click();
  await expect(button(page, 'Step')).toBeVisible();
  await expect(finding).toContainText('There is no result');
  await expect(page.locator('html')).toHaveAttribute('lang', 'en');
});
