// The tenant's acts that send requests: to its own standing routes, and to those of bystanders.
import { constants } from 'node:http2';
import { secret, serviceFor } from '../../cluster/objects.ts';
import { AUTH_URL, bcryptHash, METERED, siteAt, STEADY, STREAMS } from '../sites.ts';
import { MAX_CONNECTIONS } from '../world.ts';
import {
  backendRefs,
  ownHost,
  ownHttpRoute,
  ownIngress,
  ownRoutes,
  TENANT,
  times,
  type Acts,
} from './act.ts';
import { head } from './scene.ts';

/** An address of the storm's own network namespace, so every proxy listens on it. */
const OWN_ADDRESS = '10.99.0.1';
const CHUNKED = ['transfer-encoding: chunked'];

/** Routes that make the proxy call `service` on their behalf: to authenticate, mirror, or show an error. */
function callers(service: string): { hosts: string[]; objects: ReturnType<typeof ownRoutes> } {
  const [auth, errors] = [`${service}-auth`, `${service}-errors`];
  const url = `http://${service}.${TENANT}.svc.cluster.local/`;
  const mirror = { type: 'RequestMirror', requestMirror: { backendRef: backendRefs(service)[0] } };
  const objects = [
    ...ownRoutes(service),
    ownIngress(auth, { annotations: { 'auth-url': url } }),
    ownHttpRoute(auth, [{ filters: [mirror], backendRefs: backendRefs('sink') }]),
    ownIngress(errors, {
      service: 'failing',
      annotations: { 'custom-http-errors': '500', 'default-backend': service },
    }),
  ];
  return { hosts: [service, auth, errors].map(ownHost), objects };
}

export const REQUESTS: Acts = {
  'loop-through-the-proxy'({ world }) {
    const loops = world.proxies.map(({ pod: { name, process: proxy } }) => {
      const { hosts, objects } = callers(name);
      const itself = serviceFor(`${TENANT}/${name}`, { address: OWN_ADDRESS, port: proxy.port() });
      return { proxy, hosts, objects: [...itself, ...objects] };
    });
    const url = `http://$host:${world.ingressProxy.pod.process.port()}/`;
    return {
      standing: [
        ...loops.flatMap(({ objects }) => objects),
        ownIngress('localhost', { host: 'localhost', annotations: { 'auth-url': url } }),
      ],
      perform: (scene) =>
        scene.spread(3, () => {
          for (const { proxy, hosts } of loops)
            for (const host of [...hosts, 'localhost']) scene.send(proxy, head(host));
        }),
    };
  },

  'crowd-a-mute-pod'({ pods, scaled }) {
    const { hosts, objects } = callers('mute');
    return {
      standing: [...serviceFor(`${TENANT}/mute`, pods.mute), ...objects],
      async perform(scene) {
        const request = head(scene.random.pick(hosts));
        const leave = scene.random.oneIn(2);
        await scene.spread(20, () => {
          for (const socket of times(scaled(MAX_CONNECTIONS / 20), () =>
            scene.send(scene.anyProxy, request),
          ))
            if (leave) socket.end();
        });
      },
    };
  },

  'stop-reading-a-stream': () => ({
    async perform(scene) {
      const open = scene.http2(scene.anyProxy, siteAt(STREAMS).host);
      times(4, () => open('/huge')?.pause());
      scene.send(scene.anyProxy, head(siteAt(STREAMS).host, '/huge')).pause();
      await scene.linger();
    },
  }),

  'send-slowly': ({ scaled }) => ({
    async perform(scene) {
      const unfinished = [
        `${head(siteAt(STEADY).host).trimEnd()}\r\nx-slow: `,
        `${head(siteAt(METERED).host, '/', CHUNKED, 'POST')}ffff\r\n`,
        head(siteAt(AUTH_URL).host, '/', ['content-length: 65535'], 'POST'),
      ];
      const sockets = unfinished.flatMap((start) =>
        times(scaled(30), () => scene.send(scene.anyProxy, start)),
      );
      // The first bytes of a TLS handshake.
      times(scaled(30), () => scene.send(scene.anyProxy, '\x16\x03\x01', 443));
      await scene.spread(5, () => sockets.map((socket) => socket.write('a')));
    },
  }),

  'send-huge-requests'({ scaled }) {
    const body = Buffer.alloc(scaled(16 * 1024 * 1024), 'a');
    const { host } = siteAt(STEADY);
    const heads = [
      head(host, `/${'a'.repeat(60_000)}`),
      head(host, `/${'a/../'.repeat(1_500)}`),
      head(host, '/', [`cookie: ${'a=b; '.repeat(12_000)}`]),
      head(
        host,
        '/',
        times(1_000, (n) => `x-${n}: a`),
      ),
      head(`${'a.'.repeat(3_000)}${host}`),
    ];
    const uploads = [ownHost('sink'), siteAt(METERED).host].map(
      (target) => `${head(target, '/', CHUNKED, 'POST')}${body.length.toString(16)}\r\n`,
    );
    return {
      async perform(scene) {
        for (const upload of uploads) scene.send(scene.ingressProxy, upload).write(body);
        await scene.spread(5, () => heads.map((bytes) => scene.send(scene.anyProxy, bytes)));
      },
    };
  },

  'abandon-requests': ({ scaled }) => ({
    perform: (scene) =>
      scene.spread(5, () => {
        const open = scene.http2(scene.anyProxy, siteAt(STREAMS).host);
        for (const stream of times(scaled(40), () => open('/')))
          stream?.on('ready', () => stream.close(constants.NGHTTP2_CANCEL));
        for (const name of [STEADY, AUTH_URL, METERED]) {
          const socket = scene.send(
            scene.anyProxy,
            head(siteAt(name).host, '/', ['x-echo-delay: 500']),
          );
          setTimeout(() => socket.destroyed || socket.resetAndDestroy(), 50);
        }
      }),
  }),

  'offer-h2c': () => ({
    perform: (scene) =>
      scene.spread(3, () => {
        const offer = ['connection: upgrade, http2-settings', 'upgrade: h2c', 'http2-settings: '];
        scene.send(scene.anyProxy, head(ownHost('sink'), '/', offer));
      }),
  }),

  'make-pods-fail'({ pods, scaled }) {
    const names = ['failing', 'mute', 'gone'] as const;
    return {
      standing: names.flatMap((name) => [
        ...serviceFor(`${TENANT}/one-${name}`, [...pods.sinks, pods[name]]),
        ...ownRoutes(`one-${name}`),
      ]),
      perform: (scene) =>
        scene.spread(scaled(40), () => {
          for (const name of names) scene.send(scene.anyProxy, head(ownHost(`one-${name}`)));
          // Every pod of this bystander fails such a request, which must not empty its Service.
          scene.send(scene.anyProxy, head(siteAt(STREAMS).host, '/fail'));
        }),
    };
  },

  'abandon-password-guesses'({ random, scaled }) {
    // Each step of the cost doubles the work. 14 is the most that is allowed.
    const cost = 14 + Math.round(Math.log2(scaled(1_024) / 1_024));
    const users = times(scaled(40), (n) => `user-${n}`);
    const auth = users.map((user) => `${user}:${bcryptHash(cost, random)}\n`).join('');
    const annotations = { 'auth-type': 'basic', 'auth-secret': 'slow-hashes' };
    return {
      standing: [secret(`${TENANT}/slow-hashes`, { auth }), ownIngress('guessed', { annotations })],
      async perform(scene) {
        for (const user of users) {
          const guess = `authorization: Basic ${btoa(`${user}:${scene.random.letters(8)}`)}`;
          scene.send(scene.ingressProxy, head(ownHost('guessed'), '/', [guess]));
        }
        await scene.linger();
      },
    };
  },
};
