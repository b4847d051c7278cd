import type { Server } from 'node:http';
import {
  ADMIN_ERROR_STATUS,
  ADMIN_PATHS,
  DEFAULT_FACTS,
  FEATURE_NAMES,
  MAX_PUSH_BYTES,
  MAX_REFUSED_IN_STATE,
  type ProxyState,
  type RefusedPage,
} from '@holdfast/config';
import { createHttpServer, describeError, expectHeavyWork, type Logger } from '@holdfast/telemetry';
import type { FastifyError, FastifyInstance } from 'fastify';
import { Counter, Histogram, type Registry } from 'prom-client';
import { haproxyHasQuic } from '../haproxy/process/quic-support.ts';
import type { LiveConfig } from '../live-config.ts';
import { Refusal } from '../refusal.ts';
import { RefusedList } from './refused-list.ts';
import { readClaim, readPageStart, readPush } from './requests.ts';
import { Sessions } from './sessions.ts';

const MAX_CLAIM_BYTES = 16 * 1024;
/** Fewer than in one step of a large change. */
const MANY_CHANGES = 200;

export interface AdminApiOptions {
  readonly config: LiveConfig;
  readonly version: string;
  readonly logger: Logger;
  readonly registry: Registry;
  isReady(): boolean;
}

/** Counts each push by its outcome, and times those that go live. */
function pushMeter(registry: Registry): (type: string, work: () => Promise<void>) => Promise<void> {
  const pushes = new Counter({
    name: 'holdfast_proxy_pushes_total',
    help: 'Well-formed pushes from a manager, by type and result.',
    labelNames: ['type', 'result'],
    registers: [registry],
  });
  const duration = new Histogram({
    name: 'holdfast_proxy_push_duration_seconds',
    help: 'Time from receiving a push to acknowledging it as live.',
    labelNames: ['type'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  });
  return async (type, work) => {
    const finish = duration.startTimer({ type });
    try {
      await work();
    } catch (error) {
      pushes.inc({ type, result: error instanceof Refusal ? error.code : 'internal' });
      throw error;
    }
    finish();
    pushes.inc({ type, result: 'applied' });
  };
}

function answerErrors(api: FastifyInstance, logger: Logger): void {
  api.setNotFoundHandler((_, reply) => {
    const message = `the paths are ${Object.values(ADMIN_PATHS).join(', ')}`;
    return reply.code(404).send({ error: 'bad-request', message });
  });
  api.setErrorHandler((error: FastifyError | Refusal, { routeOptions }, reply) => {
    const refused = error instanceof Refusal;
    const status = refused ? ADMIN_ERROR_STATUS[error.code] : (error.statusCode ?? 500);
    const code = refused ? error.code : status < 500 ? 'bad-request' : 'internal';
    const message =
      status === 413 ? `the body is over ${routeOptions.bodyLimit} bytes` : describeError(error);
    const level = code === 'internal' ? 'error' : 'warn';
    logger.log(level, 'Refused an admin request', { path: routeOptions.url, reason: message });
    return reply.code(status).send({ error: code, message });
  });
}

/** Answers the admin API's requests on `server`, whoever may be allowed to reach that. */
export async function attachAdminApi(server: Server, options: AdminApiOptions): Promise<void> {
  const { config, version, logger, registry } = options;
  const sessions = new Sessions();
  const measured = pushMeter(registry);
  const api = createHttpServer({
    bodyLimit: MAX_CLAIM_BYTES,
    serverFactory: (handler) => server.on('request', handler),
  });
  answerErrors(api, logger);

  const refused = new RefusedList();
  const state = (): ProxyState => {
    refused.update(config.refused());
    return {
      version,
      features: FEATURE_NAMES.filter((name) => name !== 'settings.http3' || haproxyHasQuic()),
      hash: config.hash,
      challenge: sessions.challenge,
      refused: refused.page(0, MAX_REFUSED_IN_STATE),
      refusedList: { length: refused.length, revision: refused.revision },
      origin: config.origin,
      unsaved: config.unsaved,
      draining: config.draining,
      ready: options.isReady(),
      facts: config.facts ?? DEFAULT_FACTS,
    };
  };

  api.get(ADMIN_PATHS.state, async () => {
    await config.settled();
    return state();
  });

  api.get(ADMIN_PATHS.refused, ({ query }): RefusedPage => {
    return { revision: refused.revision, refused: refused.page(readPageStart(query)) };
  });

  api.post(ADMIN_PATHS.session, ({ body }) => {
    const claim = readClaim(body);
    const session = sessions.claim(claim);
    logger.info('A manager claimed the session', { holder: claim.holder });
    return session;
  });

  api.post(ADMIN_PATHS.config, { bodyLimit: MAX_PUSH_BYTES }, async ({ body }) => {
    const push = readPush(body);
    if (push.changes.length > MANY_CHANGES) expectHeavyWork();
    const admit = (): void => sessions.admit(push.session);
    await measured(push.base === null ? 'snapshot' : 'delta', () => {
      // Now, so that a deposed leader takes no place in the queue; and again when its turn comes.
      admit();
      return config.update(push, admit);
    });
    return state();
  });

  await api.ready();
}
