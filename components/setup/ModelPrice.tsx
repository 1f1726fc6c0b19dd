import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Field } from '@/components/ui/Field';
import t from '@/lib/messages/en/setup';
import { givenPricesOf, parsePrices, pricedId, pricesOf, writePrices } from '@/lib/protocol/prices';
import { usePreferences } from '@/lib/store/preferences';
import { setPrices, useGivenPrices } from '@/lib/store/prices';

/** A model's price, and the way to give one's own. */
export function ModelPrice({ model }: { model: string }): ReactNode {
  useGivenPrices();
  const [isEditing, setEditing] = useState(false);
  const prices = pricesOf(model);
  if (isEditing) return <PriceForm model={model} onDone={() => setEditing(false)} />;
  const whose = givenPricesOf(model) ? t.atYourPrice : '';
  return (
    <p className="text-xs wrap-anywhere text-muted">
      {prices ? t.prices({ input: prices.input, output: prices.output, whose }) : t.noPrice({ model })}{' '}
      <button type="button" className="link" onClick={() => setEditing(true)}>
        {prices ? t.changePrice : t.givePrice}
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
        label={t.priceField}
        hint={
          prices ? (
            <>
              {t.priceKept}{' '}
              <code className="wrap-anywhere">
                LOOPSTEP_PRICES={pricedId(model)}={writePrices(prices)}
              </code>
            </>
          ) : (
            t.priceFormat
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
          {t.usePrice}
        </Button>
        {isTyped && (
          <Button
            onClick={() => {
              setPrices(model, undefined);
              onDone();
            }}
          >
            {t.forgetPrice}
          </Button>
        )}
        <Button onClick={onDone}>{t.cancel}</Button>
      </div>
    </form>
  );
}
