import { Lexer, type Token, type TokensList } from 'marked';

/** A line of a few thousand `>` is as many quotations within each other, which neither stack nor layout survives. */
const MOST_NESTED = 40;

class ShallowLexer extends Lexer {
  private depth = 0;

  override blockTokens(text: string, tokens?: Token[], isClipped?: boolean): TokensList {
    return this.nested(() => super.blockTokens(text, tokens, isClipped) as TokensList);
  }

  override inlineTokens(text: string, tokens?: Token[]): Token[] {
    return this.nested(() => super.inlineTokens(text, tokens));
  }

  private nested<Result>(read: () => Result): Result {
    if (++this.depth > MOST_NESTED) throw new RangeError('The text is nested too deeply.');
    const result = read();
    this.depth--;
    return result;
  }
}

/** Undefined where the text cannot be read as Markdown. */
export function tokensOf(text: string): Token[] | undefined {
  try {
    return new ShallowLexer({ gfm: true, breaks: true }).lex(text);
  } catch {
    return undefined;
  }
}
