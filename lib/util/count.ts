/** Made on first use, since loading a locale would slow the command line's start. */
let whole: Intl.NumberFormat | undefined;

export const formatCount = (count: number): string => (whole ??= new Intl.NumberFormat('en')).format(count);

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
