import type { Page, Route } from '@playwright/test';

/** Takes over the request for the script that holds this text, since its name is a hash. Set it before the page opens. */
export const onScriptWith = (page: Page, text: string, handle: (route: Route) => unknown) =>
  page.route('**/_next/**/*.js', async (route) => {
    const source = await (await fetch(route.request().url())).text();
    await (source.includes(text) ? handle(route) : route.continue());
  });
