import { asObject, asString, isObject, type JsonObject } from '@/lib/protocol/json';
import { present } from '../dialects/dialect';
import { addHttpCall, timeOf } from '../http';
import type { Reader } from '../importer';

/** Bedrock keeps the model beside the body, under a name that depends on the API. */
const withModel = (body: JsonObject, { operation, modelId }: JsonObject): JsonObject =>
  asString(operation).startsWith('Converse') ? { modelId, ...body } : { model: modelId, ...body };

/** Amazon Bedrock's model invocation log: a record a request. */
export default (): Reader => ({
  async read(found) {
    const { value: record, file } = found;
    const { inputBodyJson: sent, inputBodyS3Path } = asObject(record.input);
    const { outputBodyJson: received, outputBodyS3Path } = asObject(record.output);
    const { errorCode, requestId, region, operation } = record;
    if (inputBodyS3Path ?? outputBodyS3Path)
      file.note('Some bodies were too large for the log, which only names their place in S3.');
    if (sent == null && received == null)
      return file.note(
        `Left out the records that hold no body${errorCode ? `, with the error ${asString(errorCode)}` : ''}.`,
      );
    return addHttpCall(found, 'Bedrock invocation log', {
      request: { body: isObject(sent) ? withModel(sent, record) : sent },
      response: { body: received, headers: present({ 'request-id': requestId }) },
      startedAt: timeOf(record.timestamp),
      ...(errorCode && { failure: { type: asString(errorCode), message: asString(errorCode) } }),
      ...(received && { extra: present({ region, operation }) }),
    });
  },
});
