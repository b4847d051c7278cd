import * as env from '../../src/index.ts';

env.useCleanUp();

test("an adopted class serves the guide's ports and those of ingress-nginx's ConfigMap", async () => {
  const controlPlane = await env.startControlPlane();
  const { api } = controlPlane;
  await env.installHoldfastCrds(api);
  const [{ ingressClass }] = env.guideValues('expose-tcp-and-udp');
  const parameters = { apiGroup: 'holdfast.dev', kind: 'FleetConfig', name: 'edge' };
  const nginx = env.object('IngressClass', 'nginx', {
    spec: {
      controller: 'k8s.io/ingress-nginx',
      parameters: { ...parameters, scope: 'Namespace', namespace: 'holdfast' },
    },
  });
  const configMaps = [
    env.object('ConfigMap', 'nginx'),
    env.object('ConfigMap', 'tcp', { data: { 5432: 'default/db:http', 6379: 'default/gone:80' } }),
  ];
  const retired = env.object('ConfigMap', 'udp', { data: { 5353: 'infra/dns:53' } });
  const dns = await env.startUdpBackend('dns');
  const udpPorts = (port) => ({ ports: [{ name: 'dns', protocol: 'UDP', port }] });
  await api.apply(env.object('Namespace', 'git'), env.object('Namespace', 'infra'));
  await api.apply(
    nginx,
    configMaps,
    retired,
    env.object('FleetConfig', 'holdfast/edge', { spec: ingressClass.fleet }),
    env.serviceFor('git/ssh', await env.startTcpBackend('ssh'), { port: 2222 }),
    env.service('infra/dns', { spec: udpPorts(53) }),
    { ...env.endpointSlice('infra/dns', dns), ...udpPorts(dns.port) },
    env.serviceFor('db', await env.startTcpBackend('db')),
    env.serviceFor('web', await env.startBackend('web')),
    env.ingress('shop', { host: 'shop.test', service: 'web' }, { className: 'nginx' }),
  );
  const flags = [
    'class=nginx',
    'config=default/nginx',
    'tcp-services=default/tcp',
    'udp-services=default/udp',
  ];
  const { proxy, manager } = await env.startStack({
    controlPlane,
    fleets: { 'ingress/nginx': { ports: [80, 443, 22, 53, 5353, 5432, 6379] } },
    manager: { args: ['--no-leader-elect', ...flags.map((flag) => `--adopt-nginx-${flag}`)] },
  });
  const greets = (port, name) =>
    env.eventually(async () =>
      expect(await env.sendRaw({ port: proxy.port(port) }, 'ping', /ping/)).toBe(`${name}\nping`),
    );
  const told = (text) =>
    env.eventually(async () => expect((await api.events('nginx')).join('\n')).toMatch(text));

  await Promise.all([greets(22, 'ssh'), greets(5432, 'db'), proxy.serves('shop.test', 'web')]);
  const client = await env.UdpClient.open(proxy.port(53));
  await env.eventually(async () => (await client.ask()).backend === 'dns');
  await told(/ServiceNotFound.*ConfigMap default\/tcp data\[6379\]/);

  const pids = proxy.haproxyPids();
  await api.apply(env.serviceFor('gone', await env.startTcpBackend('cache')));
  await api.apply(env.endpointSlice('git/ssh', await env.startTcpBackend('moved')));
  await Promise.all([greets(6379, 'cache'), greets(22, 'moved')]);
  expect(pids).toEqual(expect.arrayContaining(proxy.haproxyPids()));

  const isSaved = async (): Promise<boolean> => {
    const { data } = await api.get('ConfigMap/holdfast/holdfast-classes');
    return data['classes.json'].includes('default/udp');
  };
  await env.eventually(isSaved);
  await api.delete(retired);
  await env.eventually(async () => !(await isSaved()));
  await manager.kill();
  await manager.restart();
  await manager.until('/readyz');

  // As `helm uninstall` does to ingress-nginx's release.
  await api.delete(nginx);
  await told(/ClassDeleted/);
  await api.delete(configMaps);
  await api.apply(env.endpointSlice('db', await env.startTcpBackend('replica')));
  await greets(5432, 'replica');
  expect(await isSaved()).toBe(false);
});
