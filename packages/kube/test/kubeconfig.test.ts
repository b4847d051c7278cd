import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import * as net from 'node:net';
import { dirname, join } from 'node:path';
import * as env from '@holdfast/envtest';
import { KubeconfigError, loadKubeconfig } from '../src/index.ts';
import { clientFor, manualClock, NEVER } from './fixtures.ts';

env.useCleanUp();

let directory: string;
let files = 0;
beforeAll(() => void (directory = env.scratchDirectory('kubeconfig')));

function save(content: string, name = `file-${files++}`) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

function text(cluster: object, user: object = {}) {
  return JSON.stringify({
    clusters: [{ name: 'c', cluster }],
    users: [{ name: 'u', user }],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u', namespace: 'shop' } }],
    'current-context': 'x',
  });
}

describe('finding a kubeconfig', () => {
  const naming = (host: string, name?: string) => save(text({ server: `https://${host}` }), name);

  test('prefers the flag, then KUBECONFIG, then the home directory', () => {
    naming('home.test', 'home/.kube/config');
    const home = { HOME: join(directory, 'home') };
    const both = { ...home, KUBECONFIG: naming('variable.test') };
    expect(loadKubeconfig(naming('flag.test'), both).server.host).toBe('flag.test');
    expect(loadKubeconfig(undefined, both).server.host).toBe('variable.test');
    expect(loadKubeconfig(undefined, home).server.host).toBe('home.test');
    expect(loadKubeconfig(undefined, home).namespace).toBe('shop');
  });

  test('merges a list as kubectl does: missing files are skipped, and the first wins', () => {
    const KUBECONFIG = [join(directory, 'none'), naming('one.test'), naming('two.test')].join(':');
    expect(loadKubeconfig(undefined, { KUBECONFIG }).server.host).toBe('one.test');
  });

  test('guesses nothing when there is none', () => {
    expect(() => loadKubeconfig(undefined, { HOME: directory })).toThrow(/pass --kubeconfig/);
  });

  test.each([
    ['', /current-context/],
    ['- a list', /current-context/],
    [text({ server: 'api.test:6443' }), /cluster\.server must be a URL/],
    [text({ server: 'https://a.test', 'proxy-url': 'ftp://b.test' }), /cluster\.proxy-url/],
    [text({ server: 'https://a.test' }, { tokenFile: 'gone' }), /gone, which is missing/],
    [text({ server: 'https://a.test' }).replace('"user":"u"', '"user":"v"'), /names no user/],
  ])('explains what is wrong with %j', (content, message) => {
    expect(() => loadKubeconfig(save(content))).toThrow(KubeconfigError);
    expect(() => loadKubeconfig(save(content))).toThrow(message);
  });

  test('quotes no credential from a file that it cannot parse', () => {
    const load = () => loadKubeconfig(save('users:\n- user:\n   token: hunter2\n  a: b: c'));
    expect(load).toThrow(KubeconfigError);
    expect(load).not.toThrow(/hunter2/);
  });

  test('sends no token over plain HTTP', async () => {
    const access = loadKubeconfig(save(text({ server: 'http://a.test' }, { token: 'hunter2' })));
    expect(await access.credentials()).toEqual({ headers: {} });
  });
});

describe('authenticating', () => {
  const clientCa = env.makeCa('clients');
  let plane: env.ControlPlane;
  beforeAll(async () => {
    plane = await env.startControlPlane([`--client-ca-file=${save(clientCa.cert)}`]);
  });

  function connect(user: object, cluster: object = {}, options = {}) {
    const server = `https://127.0.0.1:${plane.access.port}`;
    save(plane.access.ca, 'ca.crt');
    return clientFor(
      save(text({ server, 'certificate-authority': 'ca.crt', ...cluster }, user)),
      options,
    );
  }

  async function whoAmI(client: ReturnType<typeof connect>) {
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    const review = await client.json({ verb: 'create', path, body: {} }, NEVER);
    return (review as { status: { userInfo: { username: string } } }).status.userInfo.username;
  }

  test('with a client certificate', async () => {
    const { cert, key } = env.makeCertificate(['carol'], { issuer: clientCa });
    const client = connect({ 'client-certificate': save(cert), 'client-key': save(key) });
    expect(await whoAmI(client)).toBe('carol');
  });

  test('with a token file, which is read again when its token is refused', async () => {
    save('outdated\n', 'token');
    const client = connect({ tokenFile: 'token' });
    await expect(whoAmI(client)).rejects.toMatchObject({ errorClass: 'unauthorised' });
    save(`${plane.access.token}\n`, 'token');
    expect(await whoAmI(client)).toBe('admin');
  });

  test('with a plugin, which requests share one run of', async () => {
    const runs = save('');
    const credential = save(JSON.stringify({ status: { token: plane.access.token } }));
    const exec = { command: 'sh', args: ['-c', `echo run >> ${runs}; cat ${credential}`] };
    const client = connect({ exec });
    expect(await Promise.all([whoAmI(client), whoAmI(client)])).toEqual(['admin', 'admin']);
    expect(readFileSync(runs, 'utf8')).toBe('run\n');
  });

  test('a plugin that fails is unauthorised, in its own words', async () => {
    const exec = { command: 'sh', args: ['-c', 'echo log in first >&2; exit 1'] };
    await expect(whoAmI(connect({ exec }))).rejects.toMatchObject({
      errorClass: 'unauthorised',
      message: expect.stringContaining('log in first'),
    });
  });

  test('a server that the CA did not sign is a network error', async () => {
    const client = connect({}, { 'certificate-authority': save(clientCa.cert) });
    await expect(client.checkReady(NEVER)).rejects.toMatchObject({ errorClass: 'network' });
  });

  test('through a proxy-url, over one tunnel for as long as a connection may live', async () => {
    const tunnels: unknown[] = [];
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.push(request.url);
      const upstream = net.connect(plane.access.port, '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.on('close', () => upstream.destroy());
      socket.pipe(upstream.on('error', () => socket.destroy())).pipe(socket);
    });
    const port = await env.freePort();
    await env.listen(proxy, '127.0.0.1', port);
    const { token } = plane.access;
    const clock = manualClock();
    const client = connect({ token }, { 'proxy-url': `http://127.0.0.1:${port}` }, { clock });
    expect([await whoAmI(client), await whoAmI(client)]).toEqual(['admin', 'admin']);
    expect(tunnels).toEqual([`127.0.0.1:${plane.access.port}`]);
    clock.advance(300_001);
    await whoAmI(client);
    await whoAmI(client);
    expect(tunnels).toHaveLength(2);
  });
});
