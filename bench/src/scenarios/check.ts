import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as env from '@holdfast/envtest';
import { stringify } from 'yaml';
import { startClock } from '../clock.ts';
import { hostOf, standingName } from '../cluster/routes.ts';
import type { RouteKind } from '../options.ts';
import type { Values } from '../results.ts';

const PLACEHOLDER = 'placeholder';

function manifests(kind: RouteKind, routes: readonly string[]): string {
  const toYaml = (...objects: object[]): string =>
    objects.map((object) => `---\n${stringify(object)}`).join('');
  const rule = { host: hostOf(PLACEHOLDER), service: PLACEHOLDER };
  const [parents, route] =
    kind === 'Ingress'
      ? [[env.ingressClass()], env.ingress(PLACEHOLDER, rule)]
      : [
          [env.gatewayClass(), env.gateway('edge')],
          env.httpRoute(PLACEHOLDER, { ...rule, gateway: 'edge' }),
        ];
  const each = toYaml(env.service(PLACEHOLDER), route);
  return toYaml(...parents) + routes.map((name) => each.replaceAll(PLACEHOLDER, name)).join('');
}

/** From the command's start to its exit, on one YAML file in which each route has its own Service. */
export async function check(kind: RouteKind, size: number): Promise<Values> {
  const routes = Array.from({ length: size }, (_, index) => standingName(index));
  const file = join(env.scratchDirectory('check'), 'routes.yaml');
  await writeFile(file, manifests(kind, routes));
  const elapsed = startClock();
  const { code, output } = await env.runHoldfast(['check', '-f', file]);
  const took = elapsed();
  if (code !== 0 || !output.includes(`${routes.length.toLocaleString('en')} rule`))
    throw new Error(`check did not pass every route:\n${output}`);
  return { took };
}
