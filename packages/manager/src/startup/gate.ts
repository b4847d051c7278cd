import {
  childController,
  describePermission,
  Discovery,
  isApiError,
  isNamespaceDeleted,
  missingPermissions,
  sleep,
} from '@holdfast/kube';
import { describeError } from '@holdfast/telemetry';
import pRetry from 'p-retry';
import type { Context } from '../context.ts';
import { ManagerFailure, type FailureKind } from '../failure.ts';
import { AdminClient } from '../publishing/admin-client.ts';
import { handRunFleets } from '../publishing/hand-run.ts';
import { recommendedPermissions, requiredPermissions, webhookPermissions } from './permissions.ts';

const ATTEMPT_TIMEOUT_MS = 5_000;
/** A new RoleBinding takes a moment to count, and a starting API server refuses everyone. */
const REFUSALS_BELIEVED_AFTER_MS = 3_000;

/** Credentials or RBAC stand in the way, which waiting will not mend. */
class Refusal extends Error {}

interface Check {
  /** Completes "waiting for…". */
  readonly awaits: string;
  /** How the manager ends if it waits in vain, with the API server answering. */
  readonly failure: FailureKind;
  attempt(signal: AbortSignal): Promise<void>;
}

function isRefusal(error: unknown): boolean {
  return error instanceof Refusal || isApiError(error, 'unauthorised', 'forbidden');
}

function checksFor({ client, logger, metrics, options }: Context): Check[] {
  const discovery = new Discovery(client);
  const apiServer: Check = {
    awaits: 'the API server',
    failure: 'api-unreachable',
    async attempt(signal) {
      await client.checkReady(signal, { timeoutMs: ATTEMPT_TIMEOUT_MS });
      metrics.apiReachable.set(1);
      const missing = await missingPermissions(client, requiredPermissions(options), signal);
      let needed = missing;
      for (const name of options.watchNamespaces) {
        const others = needed.filter(({ namespace }) => namespace !== name);
        if (others.length < needed.length && (await isNamespaceDeleted(client, name, signal)))
          needed = others;
      }
      const names = [...new Set(needed.map(describePermission))];
      if (names.length > 0) throw new Refusal(`RBAC does not allow: ${names.join(', ')}`);
      const lacking = await missingPermissions(client, recommendedPermissions(options), signal);
      if (lacking.length > 0) {
        const rights = lacking.map(describePermission).join(', ');
        logger.warn(
          `a deleted class may take its fleets with it; to prevent that, allow: ${rights}`,
        );
      }
      const forWebhook = await missingPermissions(client, webhookPermissions(options), signal);
      if (forWebhook.length > 0) {
        const rights = forWebhook.map(describePermission).join(', ');
        logger.warn(`the admission webhook may check nothing; to prevent that, allow: ${rights}`);
      }
    },
  };
  const crds = options.requiredCrds.map((name): Check => ({
    awaits: `the required CRD ${name}`,
    failure: 'refused',
    async attempt(signal) {
      const [plural = '', ...group] = name.split('.');
      const { state } = await discovery.lookUp({ plural, group: group.join('.') }, signal);
      if (state === 'absent') throw new Error('it is not installed');
    },
  }));
  const targets = [...handRunFleets(options).values()].flat();
  const anyProxy: Check = {
    awaits: 'any --proxy address',
    failure: 'no-proxy',
    async attempt(signal) {
      const answers = targets.map(async (target) => {
        using admin = new AdminClient(target);
        await admin.state(signal);
      });
      await Promise.any(answers).catch((failures: unknown) => {
        const { errors } = failures as AggregateError;
        throw new Error(
          targets.map(({ name }, at) => `${name}: ${describeError(errors[at])}`).join('; '),
        );
      });
    },
  };
  return [apiServer, ...crds, ...(targets.length > 0 ? [anyProxy] : [])];
}

/** Holds everything back until the manager can work, or ends it with the reason why it cannot. */
export class Gate {
  private reason: string | undefined = 'starting';

  constructor(private readonly context: Context) {}

  closed(): string | undefined {
    return this.reason;
  }

  async pass(stop: AbortSignal): Promise<void> {
    const { clock, options } = this.context;
    const limit = childController(stop);
    const cancel = clock.after(options.startupTimeoutMs, () => limit.abort());
    try {
      for (const check of checksFor(this.context)) await this.waitFor(check, limit.signal, stop);
      this.reason = undefined;
    } finally {
      cancel();
      limit.abort();
    }
  }

  private async waitFor(check: Check, limit: AbortSignal, stop: AbortSignal): Promise<void> {
    const { clock, logger, options } = this.context;
    let cause: unknown = new Error('no answer');
    let refusedSince: number | undefined;
    this.reason = `waiting for ${check.awaits}`;
    try {
      await pRetry(() => check.attempt(limit), {
        retries: Infinity,
        minTimeout: 100,
        maxTimeout: 2_000,
        randomize: true,
        signal: limit,
        onFailedAttempt: async ({ error, attemptNumber }) => {
          limit.throwIfAborted();
          cause = error;
          this.reason = `waiting for ${check.awaits}: ${describeError(error)}`;
          logger.warn(`waiting for ${check.awaits}`, { attempt: attemptNumber, error });
          refusedSince = isRefusal(error) ? (refusedSince ?? clock.now()) : undefined;
          if (clock.now() - (refusedSince ?? Infinity) > REFUSALS_BELIEVED_AFTER_MS) throw error;
          if (isApiError(error) && error.retryAfterMs)
            await sleep(clock, error.retryAfterMs, limit);
        },
      });
    } catch {
      stop.throwIfAborted();
      if (isRefusal(cause))
        throw new ManagerFailure('refused', 'the API server refuses us', { cause });
      const waited = `within ${options.startupTimeoutMs / 1000}s`;
      if (isApiError(cause) || check.failure === 'api-unreachable')
        throw new ManagerFailure('api-unreachable', `the API server was not reachable ${waited}`, {
          cause,
        });
      throw new ManagerFailure(check.failure, `${check.awaits} was not there ${waited}`, { cause });
    }
  }
}
