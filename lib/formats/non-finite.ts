const MAY_HOLD = /[:,[=]\s*-?(?:NaN|Infinity|nan|inf)\b/;
/** Lazy, since a greedy loop over millions of escapes would overflow the stack. An unclosed string takes its line. */
const STRING_OR_NON_FINITE =
  /(["']).*?(?:(?<!\\)(?:\\\\)*\1|$)|(?<![\w.])-?(NaN|Infinity|nan|inf)(?=\s*[,\]})])/gm;

/** Python's `json.dumps` writes `NaN` and `Infinity`, and its `repr` `nan` and `inf`. JSON has no such numbers. */
export function withoutNonFinite(code: string, note: (text: string) => void): string {
  if (!MAY_HOLD.test(code)) return code;
  return code.replace(STRING_OR_NON_FINITE, (found, _quote, word?: string) => {
    if (!word) return found;
    note(`Read \`${found}\` as null, since JSON has no such number.`);
    return word === word.toLowerCase() ? 'None' : 'null';
  });
}
