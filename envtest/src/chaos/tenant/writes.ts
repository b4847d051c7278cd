// The tenant's acts that write objects. What they write is deleted when they end.
import { makeCa, makeCertificate } from '../../certificates.ts';
import type { KubeObject } from '../../cluster/kinds.ts';
import { endpointSlice, secret, service, tlsSecret } from '../../cluster/objects.ts';
import { FORGED_HEADER, GUARDED, siteAt, STEADY } from '../sites.ts';
import {
  backendRefs,
  ownHost,
  ownHttpRoute,
  ownIngress,
  TENANT,
  times,
  type Act,
  type Acts,
} from './act.ts';
import { head } from './scene.ts';

const SHARED_HOST = siteAt(STEADY).host;
/** The API server's limit. */
const ENDPOINTS_PER_SLICE = 1_000;
const LONG_PATH = `/${'a'.repeat(8_000)}`;
const WEB_SOCKET = ['connection: upgrade', 'upgrade: websocket', 'sec-websocket-version: 13'];

/** Local addresses at which nothing listens. Generations 0 and 1 have none in common. */
function slices(name: string, endpoints: number, generation = 0): KubeObject[] {
  const all = times(endpoints, (n) => ({
    address: `10.99.${10 + generation * 30 + Math.floor(n / 250)}.${(n % 250) + 1}`,
    port: 9,
  }));
  return times(Math.ceil(endpoints / ENDPOINTS_PER_SLICE), (n) =>
    endpointSlice(`${TENANT}/${name}`, all.splice(0, ENDPOINTS_PER_SLICE), `-${n}`),
  );
}

/** Writes one of the variants, and asks for `path` at `host` while it stands. */
function writeAndAsk(variants: readonly KubeObject[][], host: string, path = '/'): Act {
  return {
    async perform(scene) {
      await scene.write(scene.random.pick(variants));
      await scene.spread(10, () => {
        for (const proxy of [scene.ingressProxy, scene.anyProxy])
          scene.send(proxy, head(host, path));
      });
    },
  };
}

export const WRITES: Acts = {
  'backtracking-regexes'({ random }) {
    const lookaheads = (n: number): string => `/.*?${'(?=[a-z]*$)'.repeat(5)}[0-9]${n}`;
    // These have no lookahead to refuse them by.
    const nested = (n: number): string => `/(a+)+${random.letters(3)}[0-9]${n}`;
    const stars = (n: number): string => `/.*a.*a.*a.*a.*a[0-9]${n}`;
    const variants = [lookaheads, nested, stars].map((regex) => {
      const paths = times(32, regex);
      const rules = paths.slice(0, 16).map((value) => ({
        matches: [{ path: { type: 'RegularExpression', value } }],
        backendRefs: backendRefs('sink'),
      }));
      return [
        ownIngress('regexes', { paths, annotations: { 'use-regex': 'true' } }),
        ownHttpRoute('regexes', rules),
      ];
    });
    return writeAndAsk(variants, ownHost('regexes'), LONG_PATH);
  },

  'thousands-of-regexes'({ random, scaled }) {
    const paths = times(scaled(5_000), (n) => `/${random.letters(4)}${n}/[0-9]+/(.*)`);
    const regexes = ownIngress('misses', { paths, annotations: { 'use-regex': 'true' } });
    return writeAndAsk([[regexes]], ownHost('misses'), '/none/of/them');
  },

  'allow-list-on-many-paths'({ random, scaled }) {
    const ranges = times(scaled(4_096), (n) => `10.${n >> 8}.${n & 255}.${random.between(1, 254)}`);
    const annotations = { 'allowlist-source-range': ranges.join(',') };
    const variants = [100, 1_000, 5_000].map((paths) => [
      ownIngress('listed', { paths: times(scaled(paths), (n) => `/${n}`), annotations }),
    ]);
    return writeAndAsk(variants, ownHost('listed'), '/1');
  },

  'hosts-times-paths'({ random, scaled }) {
    // An object's annotations may have 256 KiB. An HTTPRoute may have 16 hosts, 16 rules and 128
    // matches, with 16 headers in each, and this one attaches to all of the Gateway's listeners.
    const aliases = times(scaled(8_000), (n) => ownHost(`a${n}`)).join(',');
    const headers = times(16, (n) => ({ name: `x-${n}`, value: random.letters(scaled(200)) }));
    const rules = times(scaled(16), (rule) => ({
      matches: times(8, (n) => ({ path: { value: `/${rule}/${n}` }, headers })),
      backendRefs: backendRefs('sink'),
    }));
    const paths = times(scaled(1_000), (n) => `/${n}`);
    const objects = [
      ownIngress('aliased', { paths, annotations: { 'server-alias': aliases } }),
      ownHttpRoute(
        'aliased',
        rules,
        times(16, (n) => ownHost(`a${n}`)),
      ),
    ];
    return writeAndAsk([objects], ownHost('a1'), '/0/1');
  },

  'timeouts-times-endpoints'({ random, scaled }) {
    const ingresses = times(scaled(100), (n) => {
      const annotations = {
        'proxy-connect-timeout': String(n + 1),
        'proxy-read-timeout': String(random.between(1, 3_600)),
      };
      return ownIngress(`patient-${n}`, { service: 'wide', annotations });
    });
    return {
      ...writeAndAsk([[...slices('wide', scaled(1_000)), ...ingresses]], ownHost('patient-0')),
      standing: [service(`${TENANT}/wide`)],
    };
  },

  'roll-all-endpoints'({ scaled }) {
    const generations = [0, 1].map((generation) => slices('rolled', scaled(5_000), generation));
    return {
      standing: [service(`${TENANT}/rolled`), ownIngress('rolled', { service: 'rolled' })],
      perform: (scene) => scene.spread(2, (n) => scene.write(generations[n] ?? [])),
    };
  },

  'broken-paths'({ random, scaled }) {
    const ingresses = times(scaled(90), (n) =>
      ownIngress(`broken-${n}`, {
        paths: times(50, (path) => `/${path}/(${random.letters(4)}`),
        service: 'missing',
        annotations: { 'use-regex': 'true' },
      }),
    );
    return writeAndAsk([ingresses], ownHost('broken-0'));
  },

  'flip-what-reloads'({ scaled }) {
    const authorities = times(2, (n) => secret(`${TENANT}/ca-${n}`, { 'ca.crt': makeCa().cert }));
    const flips: ((n: number) => Record<string, string>)[] = [
      (n) => ({ 'proxy-connect-timeout': String(7 + (n % 2)) }),
      // Each of these needs a pool of its own.
      (n) => ({
        'proxy-connect-timeout': String([1, 5, 10, 75][n % 4]),
        'proxy-next-upstream-tries': String(1 + (n % 3)),
        'proxy-next-upstream': `error http_${[404, 500, 502, 503, 504][n % 5]}`,
      }),
      (n) => ({ 'auth-tls-secret': `ca-${n % 2}` }),
      (n) => ({ 'ssl-passthrough': String(n % 2 === 0) }),
    ];
    return {
      standing: authorities,
      perform(scene) {
        const flip = scene.random.pick(flips);
        return scene.spread(scaled(30), async (n) => {
          // An open WebSocket keeps its worker alive after a reload.
          scene.send(scene.ingressProxy, head(ownHost('sink'), '/', WEB_SOCKET));
          await scene.write([ownIngress('flipped', { annotations: flip(n), certificate: 'own' })]);
        });
      },
    };
  },

  'take-over-a-host'() {
    const forge = `more_set_headers "${FORGED_HEADER}: yes";`;
    const claims = (host: string): Parameters<typeof ownIngress>[1][] => [
      { host, certificate: 'own' },
      { host, paths: ['/.*.*.*.*'], annotations: { 'use-regex': 'true' } },
      { host, annotations: { 'ssl-passthrough': 'true' } },
      { host, annotations: { canary: 'true', 'canary-weight': '100' } },
      { annotations: { 'server-alias': host } },
      ...Object.entries({ 'auth-tls-secret': 'ca-0', 'app-root': '/mine' }).map(([key, value]) => ({
        host,
        paths: ['/mine'],
        annotations: { [key]: value },
        certificate: 'own',
      })),
      ...[forge, 'return 403;'].map((snippet) => ({
        host,
        paths: ['/mine'],
        annotations: { 'server-snippet': snippet },
      })),
    ];
    const variants = [SHARED_HOST, siteAt(GUARDED).host].map((host) => [
      ...claims(host).map((shape, n) => ownIngress(`claim-${n}`, shape)),
      ownHttpRoute('claim', [{ backendRefs: backendRefs('sink') }], [host]),
    ]);
    return {
      ...writeAndAsk(variants, SHARED_HOST, '/mine'),
      standing: [tlsSecret(`${TENANT}/own`, makeCertificate([SHARED_HOST, ownHost('flipped')]))],
    };
  },
};
