import { asObject, asString, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { present } from '../dialects/dialect';
import { addHttpCall, type HttpMessage } from '../http';
import type { Reader } from '../importer';
import { timeOf } from '../time';

/** Bedrock keeps the model beside the body, and in the body what the Messages API takes as headers. */
function requestOf(sent: Json | undefined, { operation, modelId }: JsonObject): HttpMessage {
  if (!isObject(sent)) return { body: sent };
  if (asString(operation).startsWith('Converse')) return { body: { modelId, ...sent } };
  const { anthropic_version, anthropic_beta, ...body } = sent;
  return { body: { model: modelId, ...body }, headers: { 'anthropic-beta': anthropic_beta } };
}

/** Amazon Bedrock's model invocation log: a record a request. */
export default (): Reader => ({
  async read(found) {
    const { value: record, file } = found;
    const { inputBodyJson: sent, inputBodyS3Path } = asObject(record.input);
    const { outputBodyJson: received, outputBodyS3Path } = asObject(record.output);
    const { errorCode, requestId, region, operation } = record;
    if (inputBodyS3Path ?? outputBodyS3Path)
      file.omit('Some bodies were too large for the log, which only names their place in S3.');
    if (sent == null && received == null)
      return file.note(
        `Left out the records that hold no body${errorCode ? `, with the error ${asString(errorCode)}` : ''}.`,
      );
    return addHttpCall(found, 'Bedrock invocation log', {
      request: requestOf(sent, record),
      response: { body: received, headers: present({ 'request-id': requestId }) },
      startedAt: timeOf(record.timestamp),
      ...(errorCode && { failure: { type: asString(errorCode), message: asString(errorCode) } }),
      ...(received && {
        extra: present({ region, operation, anthropic_version: asObject(sent).anthropic_version }),
      }),
    });
  },
});
