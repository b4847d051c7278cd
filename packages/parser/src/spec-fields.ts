// Fields that several of our kinds have. Each holds in the API server as well as in our code.
import { isFramingHeader, parseDuration, token } from '@holdfast/config';
import { z } from 'zod';
import { cel } from './custom-resource.ts';

export const objectName = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/);

export const namespaceName = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/);

/** One key of a Secret or a ConfigMap in the same namespace. */
export const keyRef = z.strictObject({
  name: objectName,
  key: z.string().min(1).max(253).optional(),
});
export type KeyRef = z.infer<typeof keyRef>;

/** A Go duration, which is read as milliseconds. The longest is about all that HAProxy can count. */
export function duration(least = '1ms', most = '596h'): z.ZodType<number, string> {
  const [leastMs = 0, mostMs = 0] = [least, most].map((text) => parseDuration(text));
  return z
    .string()
    .max(32)
    .transform((text) => parseDuration(text) ?? -1)
    .refine((ms) => ms >= leastMs && ms <= mostMs, `expected a duration from ${least} to ${most}`)
    .meta({ pattern: String.raw`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`, example: '1h30m' })
    .meta(
      cel({
        rule: `duration(self) >= duration('${least}') && duration(self) <= duration('${most}')`,
        message: `must be a duration from ${least} to ${most}, such as 30s or 1m30s`,
      }),
    );
}

/** Only a store's may name a user, and none may hold a password, which belongs in a Secret. */
export function url(...schemes: string[]): z.ZodString {
  const user = schemes.includes('http') ? '' : '([^\\s/?#@:]+@)?';
  const rest = schemes.includes('http') ? '([/?][^\\s#]*)?' : '(/[0-9]*)?';
  return z
    .string()
    .max(2048)
    .regex(new RegExp(`^(${schemes.join('|')})://${user}[^\\s/?#@]+${rest}$`), {
      error: `expected a URL that begins with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}, with no password or spaces`,
      abort: true,
    })
    .refine((text) => URL.canParse(text), 'expected a URL with a valid host and port');
}

/** A header that a policy sets for the backend. */
export const settableHeader = token
  .refine(
    (name) => !isFramingHeader(name) && name.toLowerCase() !== 'host',
    'this header cannot be set',
  )
  .meta(
    cel({
      rule: "!(self.lowerAscii() in ['host', 'content-length', 'transfer-encoding'])",
      message: 'this header cannot be set',
    }),
  );

/** An object of which exactly one field must be set. */
export function oneOf<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<Partial<z.infer<z.ZodObject<Shape>>>> {
  const error = `expected exactly one of ${Object.keys(shape).join(', ')}`;
  const fields = z
    .strictObject(shape)
    .partial()
    .refine((value) => Object.keys(value).length === 1, error);
  return fields.meta({ minProperties: 1, maxProperties: 1 }) as z.ZodType<
    Partial<z.infer<z.ZodObject<Shape>>>
  >;
}
