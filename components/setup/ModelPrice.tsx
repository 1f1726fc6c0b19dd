import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Field } from '@/components/ui/Field';
import { givenPricesOf, parsePrices, pricedId, pricesOf, writePrices } from '@/lib/protocol/prices';
import { usePreferences } from '@/lib/store/preferences';
import { setPrices, useGivenPrices } from '@/lib/store/prices';

/** A model's price, and the way to give one's own. */
export function ModelPrice({ model }: { model: string }): ReactNode {
  useGivenPrices();
  const [isEditing, setEditing] = useState(false);
  const prices = pricesOf(model);
  if (isEditing) return <PriceForm model={model} onDone={() => setEditing(false)} />;
  const whose = givenPricesOf(model) ? ', at your price' : '';
  return (
    <p className="text-xs wrap-anywhere text-muted">
      {prices
        ? `$${prices.input} in, $${prices.output} out per MTok${whose}.`
        : `${model} has no known price.`}{' '}
      <button type="button" className="link" onClick={() => setEditing(true)}>
        {prices ? 'Change price' : 'Give a price'}
      </button>
    </p>
  );
}

function PriceForm({ model, onDone }: { model: string; onDone: () => void }): ReactNode {
  const current = pricesOf(model);
  const isTyped = usePreferences((state) => Object.hasOwn(state.prices, pricedId(model)));
  const [text, setText] = useState(current ? writePrices(current) : '');
  const prices = parsePrices(text);
  return (
    <form
      className="space-y-2 rounded-md border p-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!prices) return;
        setPrices(model, prices);
        onDone();
      }}
    >
      <Field
        label="Dollars per million tokens: input/output/cache read"
        hint={
          prices ? (
            <>
              Kept in this browser. For the commands, set{' '}
              <code className="wrap-anywhere">
                LOOPSTEP_PRICES={pricedId(model)}={writePrices(prices)}
              </code>
            </>
          ) : (
            'Two or three numbers with slashes between them, such as 3/15/0.3.'
          )
        }
      >
        <input
          autoFocus
          className="field font-mono"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <div className="flex flex-wrap gap-2">
        <Button type="submit" disabled={!prices}>
          Use this price
        </Button>
        {isTyped && (
          <Button
            onClick={() => {
              setPrices(model, undefined);
              onDone();
            }}
          >
            Forget mine
          </Button>
        )}
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </form>
  );
}
