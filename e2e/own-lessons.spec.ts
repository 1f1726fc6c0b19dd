import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { copied } from './support/clipboard';

const LESSON = readFileSync('lib/lessons/fixtures/v1.lesson.md', 'utf8');

const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const guideOf = (page) => page.getByRole('complementary', { name: 'Lesson guide' });
const stepOf = (page) => guideOf(page).getByRole('heading', { level: 3 });

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], name));
      return data;
    },
    [name, text],
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

test("a teacher's file opens by drop, keeps its progress, and travels as a link", async ({
  page,
  browser,
}) => {
  await page.goto('/');
  await expect(page.getByRole('group', { name: 'Loop controls' })).toBeVisible();
  await drop(page, 'refunds.md', LESSON.replace('right: true', 'rihgt: true'));
  await expect(page.getByRole('alert').filter({ hasText: 'refunds.md' })).toContainText(
    /Line 40: Unknown key rihgt.*Did you mean right\?/,
  );
  await drop(page, 'refunds.markdown', `\uFEFF${LESSON.replaceAll('\n', '\r\n')}`);
  await expect(stepOf(page)).toHaveText('Step 1 / 3 · Look first');
  await button(page.getByRole('group', { name: 'Loop controls' }), 'Run').click();
  await button(guideOf(page), 'Next').click();
  await expect(stepOf(page)).toContainText('Step 2');
  await page.reload();
  await expect(stepOf(page)).toContainText('Step 2');
  await guideOf(page).getByRole('button', { name: 'A user message' }).click();
  await expect(guideOf(page).getByRole('status')).toContainText('400');

  const link = await copied(page, () => button(guideOf(page), 'Copy link').click());
  const learner = await browser.newPage();
  await learner.goto(link);
  await expect(stepOf(learner)).toContainText('Step 1');
  await learner.close();

  // Another lesson takes its place, in its own direction and with its markup as text.
  await drop(
    page,
    'ar.md',
    LESSON.replace('lang: en', 'lang: ar').replace('A refund cannot', '<b>مرحبا</b>'),
  );
  await expect(guideOf(page)).toHaveAttribute('lang', 'ar');
  await expect(guideOf(page).getByText('<b>مرحبا</b>')).toHaveCSS('direction', 'rtl');
  await guideOf(page).getByRole('link', { name: 'All lessons' }).click();
  await page.getByRole('link', { name: /Refunds without surprises.*Continue/ }).click();
  await expect(stepOf(page)).toContainText('Step 2');
});

test("a link is refused where it is cut short, in the learner's language, or cannot be finished", async ({
  browser,
}) => {
  const page = await browser.newPage({ locale: 'zh-TW' });
  const packed = gzipSync(LESSON.replace('solution: [run]', 'solution: [step]')).toString('base64url');
  await page.goto(`/learn/own/#lesson=${packed.slice(0, -40)}`);
  await expect(page.getByRole('main')).toContainText('這個連結已損毀');
  await page.goto(`/learn/own/#lesson=${packed}`);
  await expect(page.getByRole('main')).toContainText(/Line \d+: The solution does not pass/);
  await page.close();
});
