import type { HonoRequest } from 'hono';
import * as z from 'zod';
import { parseJson } from '@/lib/protocol/json';

/** Throws with a message that names each field at fault. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}

export async function checkedBody<Schema extends z.ZodType>(
  schema: Schema,
  request: HonoRequest,
): Promise<z.output<Schema>> {
  return checked(schema, parseJson(await request.text()));
}
