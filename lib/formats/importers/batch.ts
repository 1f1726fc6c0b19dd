import { asList, asObject, asString, isObject, type JsonObject } from '@/lib/protocol/json';
import { addBody, addRecorded, type RecordedExchange } from '../recorded';
import type { Reader, InputFile } from '../importer';

const FORMAT = 'Message batch';

function responseOf({ result, response, error: refusal }: JsonObject): RecordedExchange {
  // OpenAI's batches wrap an HTTP response.
  if (isObject(response)) return { response: response.body, status: Number(response.status_code) };
  if (isObject(refusal)) return { response: { error: refusal } };
  const { type, message, error } = asObject(result);
  if (message) return { response: message };
  if (type === 'errored')
    return { response: isObject(asObject(error).error) ? error : { type: 'error', error } };
  return {
    failure: { type: asString(type), message: `The batch ended before this request ran: ${asString(type)}.` },
  };
}

/** A batch's requests and its results, which come in any order and are joined by `custom_id`. */
export default (): Reader => {
  const items: { id: string; recorded: RecordedExchange; file: InputFile; answered: boolean }[] = [];
  const halves = new Map<string, (typeof items)[number]>();
  return {
    read({ value, file }) {
      for (const record of value.requests ? asList(value.requests).map(asObject) : [value]) {
        const id = asString(record.custom_id);
        const request = record.params ?? record.body;
        const half = isObject(request) ? { request } : responseOf(record);
        const answered = !isObject(request);
        const other = halves.get(id);
        if (other && other.answered !== answered) {
          Object.assign(other, { recorded: { ...other.recorded, ...half }, answered: true });
          halves.delete(id);
        } else {
          const item = { id, recorded: half, file, answered };
          items.push(item);
          halves.set(id, item);
        }
      }
    },
    end() {
      for (const [index, { id, recorded, file, answered }] of items.entries()) {
        const named: InputFile = {
          ...file,
          begin: () => Object.assign(file.begin(FORMAT), { title: id }),
        };
        if (answered)
          addRecorded(named, FORMAT, { ...recorded, scope: `batch ${index}`, extra: { custom_id: id } });
        else addBody(named, recorded, 'request');
      }
    },
  };
};
