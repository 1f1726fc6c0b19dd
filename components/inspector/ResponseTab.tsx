import type { ReactNode } from 'react';
import { ModelPrice } from '@/components/setup/ModelPrice';
import { CopyButton } from '@/components/ui/CopyButton';
import { formatDollars, formatDuration } from '@/components/ui/format';
import { JsonView } from '@/components/ui/JsonView';
import { Empty, Note } from '@/components/ui/Note';
import { cacheMissOf, whyCacheMissed, type CacheMiss } from '@/lib/conversation/cache-miss';
import { isEstimated } from '@/lib/conversation/totals';
import { responseOf, type Exchange } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/inspector';
import { asString, stringifyJson } from '@/lib/protocol/json';
import { givenPricesOf, PRICES_DATED, pricesOf } from '@/lib/protocol/prices';
import { billedModelsOf, billedUsageOf, costOf } from '@/lib/protocol/usage';
import { nearestExchange } from '@/lib/store/exchanges';
import { selectionAt } from '@/lib/store/location';
import { modelSourceLabel } from '@/lib/store/model';
import { useGivenPrices } from '@/lib/store/prices';
import { select, useWorkbench } from '@/lib/store/workbench';
import { Facts } from './Facts';

export function ResponseTab(): ReactNode {
  const tree = useWorkbench((state) => state.conversation.tree);
  const exchange = useWorkbench(nearestExchange);
  useGivenPrices();
  if (!exchange)
    return (
      <Empty>
        {t.noResponse}
        {!process.env.LOOPSTEP_REPORT && t.stepSends}
      </Empty>
    );

  const { response, failure, durationMs } = exchange;
  const usage = billedUsageOf(response);
  const unlisted = billedModelsOf(response)
    .map(asString)
    .filter((model) => usage && model && (givenPricesOf(model) ?? !pricesOf(model)));
  const miss = cacheMissOf(tree, exchange);
  const body = failure?.body ?? responseOf(tree, exchange);
  const tokens = (count: number | undefined): string | false =>
    count !== undefined && (isEstimated(exchange) ? t.estimatedTokens : t.tokens)({ count });
  return (
    <div className="space-y-3 p-3">
      <Facts
        facts={{
          [t.source]: modelSourceLabel(exchange.source),
          [t.model]: asString(response?.model),
          [t.failure]: failure && `${failure.status ?? ''} ${failure.type}`,
          stop_reason: asString(response?.stop_reason),
          [t.input]: tokens(usage?.input),
          [t.cacheRead]: tokens(usage?.cacheRead),
          [t.cacheWrite]: tokens(usage?.cacheWrite),
          [t.output]: tokens(usage?.output),
          [t.webSearches]: usage?.webSearches,
          [t.time]: durationMs !== undefined && formatDuration(durationMs),
          [t.cost]: usage && describeCost(exchange),
          'request-id': exchange.requestId,
        }}
      />
      {!process.env.LOOPSTEP_REPORT && unlisted.map((model) => <ModelPrice key={model} model={model} />)}
      {miss && <CacheMissNote miss={miss} />}
      {body !== undefined && (
        <div className="relative border-t pt-3">
          <CopyButton className="absolute end-0" text={() => stringifyJson(body, 2)} />
          <JsonView key={tree.exchanges.indexOf(exchange)} value={body} />
        </div>
      )}
    </div>
  );
}

function describeCost(exchange: Exchange): string {
  const cost = costOf(exchange.response);
  if (cost === undefined) return t.unknown;
  const whose = billedModelsOf(exchange.response).some(givenPricesOf)
    ? t.yourPrice
    : t.pricesOf({ date: PRICES_DATED });
  const price = t.costAt({ dollars: formatDollars(cost), prices: whose });
  return isEstimated(exchange) || exchange.source === 'replay' ? t.wouldCost({ price }) : price;
}

function CacheMissNote({ miss }: { miss: CacheMiss }): ReactNode {
  const { lostTokens, changedAt } = miss;
  const block = selectionAt(changedAt ?? '');
  return (
    <Note tone="warn" title={t.cacheMiss}>
      <p>
        {t.tokensLost({ count: lostTokens })}{' '}
        {changedAt ? (
          <>
            {t.firstChange}{' '}
            {block ? (
              <button type="button" className="link font-mono" onClick={() => select(block)}>
                {changedAt}
              </button>
            ) : (
              <code>{changedAt}</code>
            )}
            .
          </>
        ) : (
          whyCacheMissed(miss)
        )}
      </p>
    </Note>
  );
}
