// The check that no request to an untouched route fails. Nothing is retried.
import { Agent } from 'node:http';
import { createSecureContext } from 'node:tls';
import { onCleanUp } from '../clean-up.ts';
import type { RequestOptions } from '../traffic/request.ts';
import { openWebSocket } from '../traffic/web-socket.ts';
import { ROLLING, type Churn } from './churn.ts';
import type { Newcomers } from './newcomers.ts';
import type { Run } from './run.ts';
import { siteAt, STEADY } from './sites.ts';
import type { ProxyNode } from './world.ts';

const PAUSE_MS = 100;

export async function keepRequesting(
  run: Run,
  { pod }: ProxyNode,
  churn: Churn,
  newcomers: Newcomers,
): Promise<void> {
  const proxy = pod.process;
  const steady = siteAt(STEADY).host;
  const tls = {
    secureContext: createSecureContext({ ca: churn.ca.cert }),
    rejectUnauthorized: true,
  };
  const agent = new Agent({ keepAlive: true });
  onCleanUp(() => agent.destroy());

  async function send(url: string, from: string, extras: Partial<RequestOptions>): Promise<void> {
    const outcome = await proxy
      .request(url, extras)
      .then(({ status, backend = 'the proxy' }) => `${status} from ${backend}`, String);
    run.count('requests');
    if (!outcome.startsWith(`200 from ${from}`))
      throw new Error(`A request to an untouched route failed: ${url} on ${pod.name}: ${outcome}`);
  }

  run.keep(async () => {
    await send(steady, STEADY, { agent, method: 'POST', body: 'never sent twice' });
    await send(siteAt(ROLLING).host, 'pod-', {});
    await run.sleep(PAUSE_MS);
  });

  run.keep(async () => {
    await send(`https://${steady}`, STEADY, { tls });
    await run.sleep(3 * PAUSE_MS);
  });

  run.keep(async () => {
    // On new connections: after a reload, an old one gets its last answer from the old config.
    for (const site of (await newcomers.takenBy(proxy)).slice(-2))
      await send(site.host, STEADY, {}).catch((error: unknown) => {
        if (newcomers.has(site)) throw error;
      });
    await run.sleep(PAUSE_MS);
  });

  const socket = await openWebSocket(proxy.target(steady));
  run.keep(async () => {
    await socket.echo('still here').catch((cause: unknown) => {
      throw new Error(`A WebSocket through ${pod.name} was cut: ${String(cause)}`);
    });
    await run.sleep(10 * PAUSE_MS);
  });
}
