// The runtime commands that change HAProxy, each with the reply that means it worked.
import type { Pem } from '../wanted/pem.ts';

export interface Command {
  readonly line: string;
  /** May hold a private key, so it appears in no error. */
  readonly payload?: string;
  readonly success: RegExp;
  /** The map entry or the server that it changes. */
  readonly subject?: string;
  /** For `add map`: the map's path, and the key and the value as a line of a payload. */
  readonly addition?: { readonly path: string; readonly row: string };
}

export class CommandFailed extends Error {
  constructor({ line }: Pick<Command, 'line'>, reply: string) {
    super(`HAProxy answered "${line.slice(0, 300)}" with: ${reply.slice(0, 1000) || 'nothing'}`);
  }
}

const SILENCE = /^$/;
/** No semicolon, backslash, `<` or control character: nothing that could start another command. */
const PLAIN_LINE = /^[-\w .,:*/!~+@()=]+$/;
/** No empty line, which would end the payload. */
const PLAIN_PAYLOAD = /^(?:[-\w .,:*/!~+@()=]+\n)+$/;
/** A command must fit in HAProxy's buffer with its payload, and that has at least 16 KiB. */
const MAX_PAYLOAD_LENGTH = 12_000;

/** Nothing that a tenant wrote gets this far. If a bug let it, it would stop here. */
export function encode({ line, payload }: Command): string {
  if (!PLAIN_LINE.test(line) || (payload !== undefined && !PLAIN_PAYLOAD.test(payload))) {
    throw new Error(
      `refusing to send a runtime command that is not plain: ${JSON.stringify(line)}`,
    );
  }
  return payload === undefined ? line : `${line} <<\n${payload}`;
}

export function entrySubject(path: string, key: string): string {
  return `${path} ${key}`;
}

export function editMap(op: 'add' | 'set' | 'del', path: string, key: string, value = ''): Command {
  return {
    line: `${op} map ${path} ${key} ${value}`,
    success: SILENCE,
    subject: entrySubject(path, key),
    addition: op === 'add' ? { path, row: `${key} ${value}\n` } : undefined,
  };
}

/** Joins each run of additions to one map into a few commands. HAProxy adds a payload's rows in order. */
export function joinAdditions(commands: readonly Command[]): Command[] {
  const joined: Command[] = [];
  let run: { path: string; payload: string } | undefined;
  for (const command of commands) {
    const { addition } = command;
    const fits = run && addition && run.payload.length + addition.row.length <= MAX_PAYLOAD_LENGTH;
    if (fits && run?.path === addition.path) {
      run.payload += addition.row;
      const { path, payload } = run;
      joined[joined.length - 1] = { line: `add map ${path}`, payload, success: SILENCE };
    } else {
      run = addition && { path: addition.path, payload: addition.row };
      joined.push(command);
    }
  }
  return joined;
}

/**
 * Returns once every thread has finished what it was doing, so that no request is still between two
 * lookups when an entry that it was led to goes. HAProxy halts them before it looks for the server.
 */
export const BARRIER: Command = { line: 'del server none/none', success: /No such backend/ };

export const NO_SUCH_MAP = /^Unknown map identifier/;

/** Looks up any key, to learn whether HAProxy has loaded the map. */
export function probeMap(path: string): Command {
  return { line: `get map ${path} any`, success: /^type=|^Unknown map identifier/ };
}

/**
 * The first closes the port, whose socket the second would leave open for a next worker. The second
 * has the frontend end each connection after its next response.
 */
export function closeFrontend(name: string): Command[] {
  return [
    { line: `disable frontend ${name}`, success: /^$|already disabled|previously shut down/ },
    shutDownFrontend(name),
  ];
}

/** The worker takes no more from the frontend's sockets, but keeps them open for a successor. */
export function shutDownFrontend(name: string): Command {
  return { line: `shutdown frontend ${name}`, success: /^$|already shut down/ };
}

/** Reads a variable that rules count in. It does not exist until they first do. */
export function readCounter(variable: string): Command {
  return { line: `get var ${variable}`, success: /value=<\d+>|Variable not found/ };
}

export function setVariable(variable: string, sample: string): Command[] {
  return [
    { line: 'experimental-mode on', success: SILENCE },
    { line: `set var ${variable} ${sample}`, success: SILENCE },
  ];
}

export function addServer(server: string, settings: string): Command {
  return {
    line: `add server ${server} ${settings}`,
    success: /New server registered/,
    subject: server,
  };
}

/** A server in maintenance gets nothing new, and keeps what it has. */
export function setServerState(server: string, state: 'ready' | 'maint'): Command {
  return { line: `set server ${server} state ${state}`, success: SILENCE, subject: server };
}

/** An ejected server has a weight of 0. It too gets nothing new, and keeps what it has. */
export function setEjected(server: string, ejected: boolean): Command {
  return { line: `set weight ${server} ${ejected ? 0 : 1}`, success: SILENCE, subject: server };
}

export const SERVER_DELETED = /Server deleted/;

export function deleteServerIfIdle(server: string): Command {
  return { line: `del server ${server}`, success: /Server deleted|still has connections/ };
}

export function createPem({ kind, path }: Pem): Command {
  return {
    line: `new ssl ${kind} ${path}`,
    success: /^New (empty certificate store|CA file created)/,
  };
}

export function fillPem({ kind, path, text }: Pem): Command[] {
  return [
    { line: `set ssl ${kind} ${path}`, payload: text, success: /^transaction (created|updated)/i },
    { line: `commit ssl ${kind} ${path}`, success: /Success!$/ },
  ];
}

export function abortPem(kind: Pem['kind'], path: string): Command {
  return { line: `abort ssl ${kind} ${path}`, success: /^Transaction aborted/ };
}

export const PEM_DELETED = /(?<!can't be )deleted!$/;

export function deletePemIfUnused(kind: Pem['kind'], path: string): Command {
  return { line: `del ssl ${kind} ${path}`, success: /deleted!$|in use/ };
}

export function addCrtLine(list: string, line: string): Command {
  return { line: `add ssl crt-list ${list}`, payload: line, success: /Success!$/ };
}

export function deleteCrtLine(list: string, path: string, number: number): Command {
  return { line: `del ssl crt-list ${list} ${path}:${number}`, success: /deleted in crtlist/ };
}
