// Every line that HAProxy logs is one JSON object, which begins with the same fields.
import type { Settings } from '@holdfast/config';
import { SPAN_FD_VARIABLE } from '../names.ts';
import { portText, type ListenerPort } from './http/context.ts';

/** A line that the logger cut would not be JSON, so this has room for all fields at their longest. */
const MAX_LINE_BYTES = 49_152;

/** `lower` turns a number into its digits. */
const TIME = '"%[date,utime(%Y-%m-%dT%H:%M:%S)].%[date(0,ms),mod(1000),add(1000),lower,bytes(1)]Z"';

type Fields = Readonly<Record<string, string>>;

export function jsonObject(fields: Fields): string {
  const members = Object.entries(fields).map(([name, value]) => `"${name}":${value}`);
  return `{${members.join(',')}}`;
}

/** For a value that is ASCII by its nature, such as a method. It is cheaper than `jsonText`. */
export function jsonToken(sample: string, maxBytes: number): string {
  return `"%[${sample},bytes(0,${maxBytes}),json(utf8s)]"`;
}

const TAIL = '%[89AB].';
/** The characters of two to four bytes that RFC 3629 allows, percent-encoded. */
const MULTI_BYTE = [
  `%(?:C[2-9A-F]|D.)${TAIL}`,
  `%(?:E0%[AB].|ED%[89].|E[1-9ABCEF]${TAIL})${TAIL}`,
  `%(?:F0%[9AB].|F4%8.|F[123]${TAIL})${TAIL}${TAIL}`,
].join('|');

/**
 * HAProxy's `json` converter drops every character above U+FFFF, emoji among them. These work on the
 * percent-encoded bytes instead: `"😀` becomes `%22%F0%9F%98%80`, then `%5Cu0022%F0%9F%98%80`, and is
 * decoded as `\u0022😀`.
 */
const ESCAPE_TEXT = [
  'url_enc',
  // Drops the bytes that are not UTF-8, such as those of a character that the limit has cut.
  `regsub("(?:${MULTI_BYTE})(*SKIP)(*F)|%[89A-F].","",g)`,
  // Quotes, backslashes and control characters.
  String.raw`regsub("(?|%([01].|22|5C|7F)|%C2%([89].))","%5Cu00\1",g)`,
  // Some readers take U+2028 and U+2029 for the end of a line.
  String.raw`regsub("%E2%80%A([89])","%5Cu202\1",g)`,
  'url_dec',
].join();

export function jsonText(sample: string, maxBytes: number): string {
  return `"%[${sample},bytes(0,${maxBytes}),${ESCAPE_TEXT}]"`;
}

/** `port` is the listener's, whichever port is bound for it. */
export function logFormat(type: string, port: ListenerPort, fields: Fields): string {
  const common = { time: TIME, type: `"${type}"`, client: '"%ci"', port: portText(port) };
  return `'${jsonObject({ ...common, ...fields })}'`;
}

/** HAProxy's own text for a connection with no error is "Success". The fault was then in HTTP. */
const CONNECTION_ERROR = 'fc_err_str,regsub("^Success$","Malformed or incomplete request")';

/** For a frontend that clients reach. `type` `connection` is for one that brought no whole request. */
export function accessLoggerLines({ accessLog }: Settings, port: ListenerPort): string[] {
  if (!accessLog) return [];
  return [
    `log stdout len ${MAX_LINE_BYTES} format raw local0`,
    'option dontlognull',
    `error-log-format ${logFormat('connection', port, { error: jsonToken(CONNECTION_ERROR, 256) })}`,
  ];
}

/** A traced request is logged at this level, and no other request is. */
export const SPAN_LEVEL = 'notice';

/** The line of a traced request also goes to the helper, which makes a span of it. */
export function spanLoggerLines({ tracing }: Settings): string[] {
  if (!tracing) return [];
  const logger = `log "fd@\${${SPAN_FD_VARIABLE}}" len ${MAX_LINE_BYTES} format raw local0 ${SPAN_LEVEL}`;
  // An HAProxy that an older release started has no such descriptor.
  return [`.if defined(${SPAN_FD_VARIABLE})`, logger, '.endif'];
}
