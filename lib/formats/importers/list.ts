import { asObject, isList, isObject, type JsonObject } from '@/lib/protocol/json';
import { isExchangeLine, isHeader, isSharedLine } from '@/lib/recording/format';
import { firstOf } from '../evidence';
import { onDemand, type Importer } from '../importer';
import { FILE_FORMAT, LIBRARY_FORMAT } from '../loopstep';
import { bodies } from './bodies';
import { claudeCode } from './claude-code';
import { FRAMEWORKS } from './frameworks';
import { log } from './log';

const isBatchItem = (value: JsonObject): boolean =>
  'custom_id' in value &&
  isObject(value.params ?? value.body ?? value.result ?? value.response ?? value.error);

const isObservation = (value: JsonObject): boolean =>
  typeof value.type === 'string' && ('parentObservationId' in value || 'parent_observation_id' in value);

const isSpan = (value: JsonObject): boolean =>
  (value.attributes ?? value.tags ?? value['attributes.openinference.span.kind']) !== undefined &&
  ['spanId', 'span_id', 'traceId', 'trace_id', 'context', 'context.span_id', '_spanContext'].some(
    (key) => key in value,
  );

/** The first to recognise a record reads it, so the loosest tests come last. */
const IMPORTERS: readonly Importer[] = [
  onDemand(
    (value) => isHeader(value) || isSharedLine(value) || isExchangeLine(value),
    () => import('./recording'),
  ),
  ...FRAMEWORKS,
  claudeCode,
  onDemand(
    (value) => value.format === FILE_FORMAT || value.format === LIBRARY_FORMAT,
    () => import('./loopstep'),
  ),
  onDemand(
    (value) => isList(asObject(value.log).entries),
    () => import('./har'),
  ),
  onDemand(
    (value) =>
      isList(value.interactions ?? value.http_interactions) || (isObject(value.when) && isObject(value.then)),
    () => import('./vcr'),
  ),
  onDemand(
    (value) => isBatchItem(value) || isBatchItem(firstOf(value.requests)),
    () => import('./batch'),
  ),
  onDemand(
    (value) => isList(value.observations ?? asObject(value.trace).observations) || isObservation(value),
    () => import('./langfuse'),
  ),
  onDemand(
    (value) =>
      isList(
        value.resourceSpans ?? value.resource_spans ?? value.resourceLogs ?? value.batches ?? value.spans,
      ) || isSpan(value),
    () => import('./otel'),
  ),
  log,
  bodies,
];

/** Only Claude Code writes these two, and it writes so many records that asking the others first would be felt. */
const isChained = (value: JsonObject): boolean =>
  value.parentUuid !== undefined && typeof value.sessionId === 'string' && claudeCode.recognises(value);

export const importerOf = (value: JsonObject): Importer | undefined =>
  isChained(value) ? claudeCode : IMPORTERS.find((importer) => importer.recognises(value));
