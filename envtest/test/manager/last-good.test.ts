import * as env from '../../src/index.ts';
import { basic, site } from '../nginx/sites.ts';
import { inSync, kindBecomes, useScene } from './fixture.ts';

const scene = useScene();

test('a password stays good when a standby that cannot read Secrets takes over', async () => {
  const passwords = (password: string) => env.secret('users', { auth: `ann:{PLAIN}${password}` });
  const guarded = (name: string, secret: string) =>
    site(name, { 'auth-type': 'basic', 'auth-secret': secret });
  await scene.api.apply(passwords('one'), guarded('staff', 'users'), site('open'));
  const first = await scene.leader();
  const { manager, link } = await scene.standby();
  await env.eventually(() =>
    link.requests.some(({ path, status }) => status === 200 && path.endsWith('/secrets/users')),
  );
  await scene.proxy.serves('staff.test', 'web', basic('ann', 'one'));
  const traffic = env.startTraffic(scene.proxy.target('staff.test', basic('ann', 'one')));

  const undo = link.answer(500, '/secrets');
  await first.manager.stop();
  await kindBecomes(manager, 'Secret', 'unknown');
  await scene.api.apply(guarded('open', 'not-fetched'));
  await scene.proxy.serves('open.test', 503);
  expect((await traffic.stop()).failures).toEqual([]);

  await scene.api.apply(passwords('two'));
  undo();
  await scene.proxy.serves('staff.test', 'web', basic('ann', 'two'));
  await inSync(manager);
});

test('a password change that the leader cannot read is not called live', async () => {
  const passwords = (password: string) => env.secret('crew', { auth: `ann:{PLAIN}${password}` });
  await scene.api.apply(
    passwords('one'),
    site('crew', { 'auth-type': 'basic', 'auth-secret': 'crew' }),
  );
  const { manager, link } = await scene.leader();
  const wait = (timeout: string) =>
    env.runHoldfast([
      'wait',
      'ingress/crew',
      `--kubeconfig=${scene.controlPlane.kubeconfig()}`,
      `--manager=127.0.0.1:${manager.healthPort}`,
      `--timeout=${timeout}`,
    ]);
  await scene.proxy.serves('crew.test', 'web', basic('ann', 'one'));

  const undo = link.answer(500, '/secrets/crew');
  await scene.api.apply(passwords('two'));
  await env.eventually(() => link.requests.some(({ status }) => status === 500));
  expect((await wait('3s')).code).toBe(1);
  expect((await scene.proxy.request('crew.test', basic('ann', 'one'))).status).toBe(200);

  undo();
  expect((await wait('60s')).code).toBe(0);
  expect((await scene.proxy.request('crew.test', basic('ann', 'one'))).status).toBe(401);
});

test('a certificate is served until its successor is issued, through a failover too', async () => {
  const host = 'renamed.test';
  const [old, next] = [env.makeCertificate(host), env.makeCertificate(host)];
  const naming = (secret: string) =>
    env.ingress('renamed', { host, service: 'web' }, { tls: { [host]: secret } });
  const trusting = ({ cert }: env.Certificate) => ({ tls: { ca: cert } });
  const fetched = (link: env.Link, name: string) =>
    env.eventually(() => link.requests.some((r) => r.status && r.path.endsWith(name)));
  await scene.api.apply(env.tlsSecret('old', old), naming('old'));
  const first = await scene.leader();
  const { manager, link } = await scene.standby();
  await fetched(link, '/secrets/old');
  await scene.proxy.serves(`https://${host}`, 'web', trusting(old));
  const target = scene.proxy.target(`https://${host}`, trusting(old));
  const traffic = env.startTraffic({ ...target, keepAlive: false, interval: 100 });

  await scene.api.apply(naming('new'));
  await env.eventually(async () =>
    expect((await scene.api.events('renamed')).join('\n')).toContain(
      'PreviousCertificateInUse: spec.tls[0].secretName',
    ),
  );
  await first.manager.stop();
  await inSync(manager);
  await scene.proxy.serves(await scene.route(), 'web');
  expect((await traffic.stop()).failures).toEqual([]);

  await scene.api.apply(env.tlsSecret('new', next));
  await scene.proxy.serves(`https://${host}`, 'web', trusting(next));
});
