import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createSecureContext, type TLSSocket } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { MANAGER_NAME } from '@holdfast/config';
import { describeError, Strangers, type Logger } from '@holdfast/telemetry';
import { Counter, Gauge, type Registry } from 'prom-client';
import { everyInterval } from '../system.ts';

/** Any pod may reach the port, and each unfinished handshake takes about 50 KiB. */
const MAX_HANDSHAKES = 64;
const REREAD_INTERVAL_MS = 2_000;

interface Credentials {
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

async function readCredentials(directory: string): Promise<Credentials> {
  const read = (name: string): Promise<string> => readFile(join(directory, name), 'utf8');
  return { ca: await read('ca.crt'), cert: await read('tls.crt'), key: await read('tls.key') };
}

function parseCertificate(file: string, pem: string): X509Certificate {
  try {
    return new X509Certificate(pem);
  } catch (cause) {
    throw new Error(`${file} holds no PEM certificate`, { cause });
  }
}

/**
 * An HTTPS server that admits only a manager, with credentials from a directory that may change.
 * Missing, broken or expired credentials keep managers out and have no other effect.
 */
export class MutualTls {
  readonly server = createServer({ requestCert: true, rejectUnauthorized: true });
  readonly #strangers = new Strangers(this.server, MAX_HANDSHAKES);
  readonly #directory: string;
  readonly #logger: Logger;
  readonly #expiry: Gauge<'file'>;
  #current: Credentials | undefined;
  #lastProblem: string | undefined;

  constructor(directory: string, logger: Logger, registry: Registry) {
    this.#directory = directory;
    this.#logger = logger;
    this.#expiry = new Gauge({
      name: 'holdfast_proxy_admin_certificate_expiry_timestamp_seconds',
      help: "When the admin API's certificate, and the first of its CA's, expire.",
      labelNames: ['file'],
      registers: [registry],
    });
    const refusals = new Counter({
      name: 'holdfast_proxy_admin_handshake_failures_total',
      help: 'Connections to the admin API that did not prove to be from a manager.',
      registers: [registry],
    });
    const refuse = (socket: TLSSocket, reason: string): void => {
      refusals.inc();
      logger.debug('Refused an admin connection', { peer: socket.remoteAddress, reason });
      socket.destroy();
    };
    this.server.on('tlsClientError', (error, socket) => refuse(socket, error.message));
    this.server.prependListener('secureConnection', (socket: TLSSocket) => {
      const exactly = { subject: 'never', wildcards: false } as const;
      const named = socket.getPeerX509Certificate()?.checkHost(MANAGER_NAME, exactly);
      if (named === undefined) refuse(socket, `its certificate does not name ${MANAGER_NAME}`);
      else this.#strangers.admit(socket);
    });
  }

  /** Polls, because the kubelet swaps a mounted Secret by a symlink, which a file watch misses. */
  run(signal: AbortSignal): Promise<void> {
    return everyInterval(REREAD_INTERVAL_MS, signal, () => this.refresh());
  }

  async refresh(): Promise<void> {
    const directory = this.#directory;
    try {
      const credentials = await readCredentials(directory);
      if (!isDeepStrictEqual(credentials, this.#current)) this.#use(credentials);
      this.#lastProblem = undefined;
    } catch (error) {
      const problem = describeError(error);
      if (problem === this.#lastProblem) return;
      this.#lastProblem = problem;
      const effect = this.#current ? 'keeping the previous ones' : 'no manager can connect';
      this.#logger.error(`The admin credentials are unusable; ${effect}`, { directory, error });
    }
  }

  #use(credentials: Credentials): void {
    const certificates = {
      'ca.crt': parseCertificate('ca.crt', credentials.ca),
      'tls.crt': parseCertificate('tls.crt', credentials.cert),
    };
    if (credentials.key === '') throw new Error('tls.key is empty');
    const options = { ...credentials, minVersion: 'TLSv1.3' } as const;
    // Tried apart first: the server keeps parts of what it is given even when it then throws.
    createSecureContext(options);
    this.server.setSecureContext(options);
    // Whoever was admitted under another CA has to prove itself again.
    if (credentials.ca !== this.#current?.ca) this.server.closeAllConnections();
    this.#current = credentials;
    for (const [file, { validTo }] of Object.entries(certificates)) {
      this.#expiry.set({ file }, Date.parse(validTo) / 1000);
    }
    this.#logger.info('Read the admin credentials', { expires: certificates['tls.crt'].validTo });
  }
}
