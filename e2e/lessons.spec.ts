import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { builtIn } from '../lib/lessons/built-in';
import { LESSON_IDS, lessonPath } from '../lib/lessons/catalogue';

const guideOf = (page) => page.getByRole('complementary', { name: /Lesson guide|課程指引/ });
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const press = (page, name) => button(page.getByRole('group', { name: 'Loop controls' }), name).click();

async function answer(page, text, { isError = false } = {}) {
  await page.getByRole('textbox', { name: 'Result of get_weather' }).fill(text);
  await page.getByRole('checkbox', { name: 'is_error' }).setChecked(isError);
  await press(page, 'Run');
}

const stepOnce = (page) => press(page, 'Step');
const showMe = (page) => button(guideOf(page), 'Show me').click();

/** For each step, what a learner does in the workbench, or words of a wrong choice and of the right one. */
const WALKS = {
  contract: [stepOnce, ['A user message', "call's id", 400], (page) => answer(page, 'Raining frogs')],
  schemas: [
    ['It is called', 'passed over'],
    async (page) => {
      await page.getByRole('tab', { name: 'Parameters' }).click();
      await page
        .getByRole('textbox', { name: 'Description', exact: true })
        .fill('Gives the forecast for a city.');
      await stepOnce(page);
    },
    [/^"strict": true$/, 'additionalProperties', 400],
    ['"weather"', '"get_weather"', 400],
  ],
  loop: [
    async (page) => {
      const lit = guideOf(page).locator('[aria-current=step]');
      await expect(lit).toContainText('messages.create');
      await stepOnce(page);
      await expect(lit).toContainText('tool_result');
      await stepOnce(page);
    },
    ['end_turn', 'tool_use'],
    ['Show the text', 'Go by', 400],
  ],
  parallel: [
    ['One, with', 'Three'],
    ['The first result', 'in the order', 400],
    ['One call', 'Three calls'],
  ],
  errors: [
    ['no message', 'Timed out', 400],
    async (page) => {
      await answer(page, 'KeyError', { isError: true });
      await expect(guideOf(page).getByRole('status')).toContainText('The model gave up');
      await button(guideOf(page), 'Start this step again').click();
      await answer(page, 'Unknown city. Did you mean "Oslo"?', { isError: true });
    },
  ],
  'where-tools-run': [
    ['tool_use', 'end_turn'],
    ['tool_result', 'Just', 400],
    ['run_shell', '"bash"'],
    ['servers', 'Your app'],
  ],
  'pause-turn': [stepOnce, ['"Continue"', 'as it is', 400]],
  'mixed-turn': [
    ['The search', 'Neither'],
    ['Now search', 'nothing else', 400],
    ['messages.1', 'messages.3'],
  ],
  endings: [stepOnce, ['Run the tool', 'raise'], ['four', 'three'], ['Send it back', 'Discard', 400]],
  'when-to-use': [
    (page) => press(page, 'Run'),
    ['caching', 'no tool'],
    ['Match', 'strict'],
    ['search_news', 'web_search'],
    ['code_execution', 'text editor'],
  ],
  'broken-traces': [
    ['after the new', 'before the new', 400],
    ['Put the first', 'Start the history', 400],
    ['web_search_tool_result', 'the tool_result', 400],
    ['role', 'whole', 400],
    ['Merge', 'Remove', 400],
    ['Wrap', 'string', 400],
  ],
};

for (const id of LESSON_IDS) {
  const { title } = builtIn(id, 'en');
  test(`${title}: wrong answers do not pass, and right ones finish it`, async ({ page }) => {
    await page.goto(lessonPath(id));
    const guide = guideOf(page);
    const verdict = guide.getByRole('status');
    const pick = (words) => guide.getByRole('group').getByRole('button').filter({ hasText: words }).click();
    for (const [index, walk] of WALKS[id].entries()) {
      if (index > 0) await button(guide, 'Next').click();
      await expect(guide.getByRole('heading', { level: 3 })).toContainText(
        `Step ${index + 1} / ${WALKS[id].length}`,
      );
      if (Array.isArray(walk)) {
        const [wrong, right, status] = walk;
        await pick(wrong);
        await expect(verdict).toContainText('Not quite');
        await expect(verdict.getByRole('button')).toHaveCount(0);
        if (status) await expect(verdict).toContainText(String(status));
        await pick(right);
      } else await walk(page);
      await expect(verdict).toContainText(Array.isArray(walk) ? 'Right' : 'Done');
    }
    await expect(verdict).toContainText('Lesson complete');
    await guide.getByRole('link', { name: 'All lessons' }).click();
    await expect(page.getByRole('listitem').filter({ hasText: 'Done' })).toContainText(title);
  });
}

const savedTitles = async (page) => {
  await page.getByRole('button', { name: /^Conversations/ }).click();
  return page.locator('[popover=auto]:popover-open');
};

test("progress is kept, and a lesson joins the learner's conversations only when carried there", async ({
  page,
}) => {
  await page.goto('/');
  await stepOnce(page);
  await expect(page.getByText('stop_reason: tool_use')).toBeVisible();
  await page.getByRole('link', { name: 'Lesson: The contract' }).click();
  const guide = guideOf(page);
  const heading = guide.getByRole('heading', { level: 3 });
  await showMe(page);
  await button(guide, 'Next').click();
  await expect(heading).toContainText('Step 2 / 3');

  await page.reload();
  await expect(heading).toContainText('Step 2 / 3');
  await expect(page.getByText('stop_reason: tool_use')).toBeVisible();
  const saved = await savedTitles(page);
  await expect(saved).toContainText(/Refund a late order\d+ message/);
  await expect(saved).not.toContainText(/The contract\d+ message/);
  await page.keyboard.press('Escape');

  await button(guide, 'Restart lesson').click();
  await expect(heading).toContainText('Step 1 / 3');
  await button(guide, 'Keep in the workbench').click();
  await expect(guide).toBeHidden();
  await expect(page.locator('[data-save-status]')).toHaveText('Saved');
  await page.reload();
  await expect(page.getByRole('button', { name: 'Conversations: The contract' })).toBeVisible();
});

test.describe('on a phone set to Traditional Chinese', () => {
  test.use({ locale: 'zh-TW', viewport: { width: 390, height: 844 } });

  test('the lessons are in Chinese, accessible and no wider than the screen, until switched', async ({
    page,
  }) => {
    const expectSound = async () => {
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    };
    await page.goto('/learn/');
    await expect(page.getByRole('heading')).toHaveText('動手學會工具使用');
    await expectSound();
    await page.getByRole('link', { name: /^平行呼叫/ }).click();
    await button(guideOf(page), '三個').click();
    await expect(guideOf(page).getByRole('status')).toContainText('答對了');
    await expect(button(guideOf(page), '下一步')).toBeFocused();
    await expect(button(page, '設定')).toBeInViewport();
    await expectSound();

    await page.getByRole('combobox', { name: '語言' }).selectOption('en');
    await page.reload();
    await expect(guideOf(page)).toContainText('How many');
  });

  test('keys pressed while an IME composes fire nothing', async ({ page }) => {
    await page.goto(lessonPath('errors'));
    const result = page.getByRole('textbox', { name: 'get_weather 的結果' });
    await result.fill('下雨');
    await result.dispatchEvent('keydown', { key: 'Enter', ctrlKey: true, isComposing: true });
    await page.locator('body').dispatchEvent('keydown', { key: 'r', isComposing: true });
    await result.press('End');
    await result.pressSequentially('!');
    await expect(result).toHaveValue('下雨!');
    await result.press('Control+Enter');
    await expect(result).toBeHidden();
  });
});
