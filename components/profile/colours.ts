import type { Part } from '@/lib/profile/parts';

const NAMES = [
  ...(['panel', 'hover', 'line', 'ink', 'muted', 'warn'] as const),
  ...(
    [
      'pale',
      'grey',
      'dark',
      'violet',
      'blue',
      'sky',
      'teal',
      'mint',
      'green',
      'amber',
      'rose',
      'red',
    ] as const
  ).map((name) => `chart-${name}` as const),
];

/** A variable in `app/globals.css`. */
export type Colour = (typeof NAMES)[number];
export type Palette = Readonly<Record<Colour, string>>;

export const cssOf = (colour: Colour): string => `var(--${colour})`;

/** A canvas knows no variables, so an element is asked what each comes to in its theme. */
export function paletteAt(element: HTMLElement): Palette {
  const entries = NAMES.map((name) => {
    element.style.color = cssOf(name);
    return [name, getComputedStyle(element).color];
  });
  return Object.fromEntries(entries) as Palette;
}

export const PART_COLOURS: Record<Part['kind'], Colour> = {
  unrecorded: 'chart-pale',
  system: 'chart-grey',
  tools: 'chart-violet',
  results: 'chart-blue',
  calls: 'chart-sky',
  prompts: 'chart-rose',
  text: 'chart-mint',
  server: 'chart-amber',
  output: 'chart-dark',
  'sub-agents': 'chart-teal',
};
