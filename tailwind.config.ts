import type { Config } from 'tailwindcss';

/** Each is a variable in `app/globals.css`, with a light and a dark value. */
const COLOURS = 'panel canvas hover line ink muted selected added accent schema server ok warn danger'.split(
  ' ',
);

export default {
  theme: {
    extend: {
      colors: Object.fromEntries(COLOURS.map((name) => [name, `var(--${name})`])),
      fontFamily: {
        sans: ['Inter Variable', 'system-ui', 'sans-serif'],
        mono: ['JetBrains Mono Variable', 'ui-monospace', 'monospace'],
      },
      fontSize: {
        xs: ['0.71875rem', '1rem'],
        sm: ['0.78125rem', '1.1875rem'],
        base: ['0.84375rem', '1.3125rem'],
      },
    },
  },
} satisfies Config;
