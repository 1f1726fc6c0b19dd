import type { HonoRequest } from 'hono';
import type * as z from 'zod';
import { parseJson } from '@/lib/protocol/json';

/** Throws with a message that names each field at fault. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
}

/** Zod is handed to `schemaOf` when it is first needed, since to load it would double the command's start. */
export async function checkedBody<Schema extends z.ZodType>(
  request: HonoRequest,
  schemaOf: (zod: typeof z) => Schema,
): Promise<z.output<Schema>> {
  return checked(schemaOf(await import('zod')), parseJson(await request.text()));
}
