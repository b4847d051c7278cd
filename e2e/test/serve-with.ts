// serve-with.ts HOLDFAST: serves an Ingress with that command, and prints the backend that answers.
import * as env from '@holdfast/envtest';

const holdfast = process.argv[2]!;

await env.withCleanUp(async () => {
  const controlPlane = await env.startControlPlane();
  await controlPlane.api.apply(
    env.ingressClass(),
    env.serviceFor('web', await env.startBackend('web')),
    env.ingress('shop', { service: 'web' }),
  );
  const state = env.scratchDirectory('state');
  const admin = `unix:${state}/admin.sock`;
  new env.Child('proxy', [holdfast, 'proxy', `--state-dir=${state}`, `--admin=${admin}`]);
  new env.Child('manager', [holdfast, 'manager', `--proxy=${env.INGRESS_FLEET}=${admin}`], {
    env: { KUBECONFIG: controlPlane.kubeconfig() },
  });
  console.log(await env.eventually(async () => (await env.request({ port: 80 })).backend ?? false));
});
