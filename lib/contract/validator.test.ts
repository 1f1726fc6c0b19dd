import { expect, test } from 'vitest';
import { requestValidator, withFileAllowance } from './validator';

const matching = (pattern) => ({ properties: { q: { pattern } } });

test('the requests of a file share an allowance, after which ordinary values are still judged', () => {
  const endless = () => requestValidator()(matching('^(a*)(a*)(a*)\\1\\2\\3b'), { q: 'a'.repeat(500) });
  withFileAllowance(() => {
    const steps = Array.from({ length: 100 }, () => endless().steps);
    expect(steps.reduce((sum, each) => sum + each)).toBeLessThan(11_000_000);
    expect(endless().whyUnchecked).toContain('more work');
    const ordinary = requestValidator()(matching('^[\\w ]+$'), { q: `${'word '.repeat(1000)}!` });
    expect(ordinary.mismatches).toMatchObject([{ keyword: 'pattern' }]);
  });
  expect(endless().steps).toBeGreaterThan(500_000);
});
