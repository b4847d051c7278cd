import * as env from '@holdfast/envtest';
import { startClock, until } from '../clock.ts';
import { route } from '../cluster/routes.ts';
import { Site } from '../cluster/site.ts';
import { startManager, untilReady } from '../contenders/holdfast.ts';
import { asInImage } from '../contenders/image.ts';
import type { Options } from '../options.ts';
import type { Values } from '../results.ts';
import { evenly, median, percentile } from '../statistics.ts';
import { untilIdle } from '../usage.ts';

/** Whether the answer has the one warning that a standing route's younger twin deserves. */
async function reviewsTwin(site: Site, name: string): Promise<boolean> {
  const standing = route(name, site);
  const twin = JSON.stringify({ ...standing, metadata: { ...standing.metadata, name: 'twin' } });
  // An HTTPRoute may share its matches, so its mistake is a port that the Service lacks.
  const [text, reason] =
    site.kind === 'Ingress'
      ? [twin, 'PathConflict']
      : [twin.replace('"port":80', '"port":81'), 'BackendNotFound'];
  const { warnings } = await site.api.submit(JSON.parse(text) as env.KubeObject, { dryRun: true });
  return warnings.length === 1 && warnings.join().includes(reason);
}

/**
 * Times whole dry runs, the API server's part included, among the site's HTTPRoutes and as many
 * Ingresses to the same Services. The first review of each kind is not among the samples.
 */
export async function webhook(routes: Site, { samples }: Options): Promise<Values> {
  const ingresses = await Site.open(routes.cluster, routes.contender, 'Ingress');
  await ingresses.seedBeside(routes);
  const port = await env.freePort();
  await routes.api.apply(env.webhookConfiguration(port));
  const proxy = await env.spawnProxy(asInImage());
  const args = ['--webhook-listen', `127.0.0.1:${port}`];
  const manager = await startManager(routes, [proxy], { args });
  await untilReady(proxy, manager);
  await untilIdle({ parts: () => ({ manager: [manager.pid] }) });

  const values: Record<string, number> = { samples: Math.min(samples, routes.routes.length) };
  for (const site of [ingresses, routes]) {
    await until('the webhook answers', () => reviewsTwin(site, site.routes[0] ?? ''), 50);
    const times: number[] = [];
    for (const name of evenly(site.routes, samples)) {
      const elapsed = startClock();
      if (!(await reviewsTwin(site, name))) throw new Error(`The twin of ${name} was misjudged.`);
      times.push(elapsed());
    }
    values[`${site.kind}.median`] = median(times);
    values[`${site.kind}.p99`] = percentile(times, 99);
  }
  const metric = async (part: string): Promise<number> =>
    (await manager.metric(`holdfast_webhook_review_duration_seconds_${part}`)) ?? NaN;
  return { ...values, 'manager.mean': (1000 * (await metric('sum'))) / (await metric('count')) };
}
