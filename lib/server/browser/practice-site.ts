import { Hono } from 'hono';
import { html, raw } from 'hono/html';

type Html = ReturnType<typeof html>;

interface Order {
  readonly name: string;
  readonly plant: string;
  readonly quantity: number;
  readonly giftWrap: boolean;
}

const PLANTS = [
  { name: 'Fern', price: 12, care: 'Shade, and soil that never dries out.' },
  { name: 'Cactus', price: 8, care: 'Full sun, and water once a month.' },
  { name: 'Orchid', price: 24, care: 'Bright shade, and a soak once a week.' },
  { name: 'Basil', price: 4, care: 'A warm sill, and water every morning.' },
  { name: 'Olive', price: 39, care: 'Outdoors in summer, and a cool room in winter.' },
  { name: 'Ivy', price: 7, care: 'Any light, and something to climb.' },
];

const MAX_QUANTITY = 20;

// Sizes are fixed, so that a scripted click lands on the same control whatever fonts the machine has.
const STYLE = `
  * { box-sizing: border-box; margin: 0; font: inherit }
  body { font: 18px/28px sans-serif; color: #1d2a22; background: #f6f8f4 }
  nav { display: flex; height: 64px; padding: 0 40px; line-height: 64px; color: white; background: #24543a }
  nav b { width: 200px; font-weight: bold } nav a { width: 120px; color: white }
  main { width: 640px; padding: 32px 40px }
  h1 { height: 64px; font-size: 32px; font-weight: bold } h2 { font-weight: bold }
  article { height: 140px; margin-bottom: 16px; padding: 24px; background: white; border: 1px solid #ccd6cc }
  label { display: flex; align-items: center; height: 44px; margin-bottom: 16px } label span { width: 160px }
  input, select { width: 400px; height: 44px; padding: 0 12px } [type=checkbox] { width: 24px }
  button { width: 200px; height: 48px; border: 0; color: white; background: #24543a }
  [role=alert] { margin-top: 16px; color: #a3220f }`;

const page = (title: string, body: Html | Html[]): Html =>
  html`<!doctype html>
    <html lang="en">
      <title>${title} · Practice shop</title>
      <link rel="icon" href="data:," />
      <style>
        ${raw(STYLE)}
      </style>
      <nav>
        <b>Practice shop</b><a href="/">Plants</a><a href="/order">Order</a><a href="/orders">Orders</a>
        <a href="/help" target="_blank">Help</a>
      </nav>
      <main>
        <h1>${title}</h1>
        ${body}
      </main>
    </html>`;

const card = (heading: string, text: string): Html =>
  html`<article>
    <h2>${heading}</h2>
    <p>${text}</p>
  </article>`;

const orderCard = ({ name, plant, quantity, giftWrap }: Order, index: number): Html =>
  card(`Order ${index + 1}`, `${quantity} × ${plant} for ${name}${giftWrap ? ', gift wrapped' : ''}`);

const orderForm = (problem?: string): Html =>
  page(
    'Order a plant',
    html`<form method="post" action="/orders" novalidate>
      <label><span>Name</span><input name="name" /></label>
      <label>
        <span>Plant</span>
        <select name="plant">
          ${PLANTS.map(({ name }) => html`<option>${name}</option>`)}
        </select>
      </label>
      <label><span>Quantity</span><input name="quantity" type="number" value="1" /></label>
      <label><span>Gift wrap</span><input name="giftWrap" type="checkbox" /></label>
      <button>Place order</button>
      ${problem && html`<p role="alert">${problem}</p>`}
    </form>`,
  );

/** A small shop to browse, scroll and order from. Its orders last as long as the Chromium that placed them. */
export function practiceSite(): Hono {
  const orders: Order[] = [];
  const catalogue = PLANTS.map(({ name, price, care }) => card(`${name}, $${price}`, care));
  const help = card('Nothing here is real', 'This shop is part of Loopstep. No order leaves your machine.');

  return new Hono()
    .get('/', (context) => context.html(page('Plants', catalogue)))
    .get('/help', (context) => context.html(page('Help', help)))
    .get('/order', (context) => context.html(orderForm()))
    .get('/orders', (context) =>
      context.html(page('Orders', orders.length > 0 ? orders.map(orderCard) : html`<p>No orders yet.</p>`)),
    )
    .post('/orders', async (context) => {
      const form = new URLSearchParams(await context.req.text());
      const name = form.get('name')?.trim();
      const quantity = Number(form.get('quantity'));
      if (!name) return context.html(orderForm('Enter a name.'), 422);
      if (!Number.isInteger(quantity) || quantity < 1 || quantity > MAX_QUANTITY) {
        return context.html(orderForm(`Enter a quantity from 1 to ${MAX_QUANTITY}.`), 422);
      }
      orders.push({ name, plant: form.get('plant') ?? '', quantity, giftWrap: form.has('giftWrap') });
      return context.redirect('/orders', 303);
    })
    .notFound((context) => context.html(page('Not found', html`<p>The shop has no such page.</p>`), 404));
}
