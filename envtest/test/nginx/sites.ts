import * as env from '../../src/index.ts';

/** Requests to this address come from it too; those to the default come from 127.0.0.1. */
export const OFFICE = { address: '10.99.0.1' };

/** An Ingress for `NAME.test` and the Service `web`. `NAME-anything` shares that host. */
export function site(name, given = {}, rule = {}) {
  const host = `${name.split('-')[0]}.test`;
  const options = { ...rule, annotations: env.nginxAnnotations(given) };
  return env.ingress(name, { host, service: 'web', ...rule }, options);
}

/** A manager's flags that adopt the class `nginx`, whose ConfigMap `config` makes. */
export const ADOPT = ['--adopt-nginx-class', 'nginx', '--adopt-nginx-config', 'default/nginx'];
export const config = (data) => env.object('ConfigMap', 'nginx', { data });
export const adopted = (name, given?, rule?) => site(name, given, { className: 'nginx', ...rule });
export const nginxClass = (name) =>
  env.object('IngressClass', name, { spec: { controller: 'k8s.io/ingress-nginx' } });

export const pattern = (path) => ({ path, pathType: 'ImplementationSpecific' });

/** Applies all objects before the manager starts, so that a Ready proxy has every one of them. */
export async function startWith(objects, options = {}) {
  const controlPlane = await env.startControlPlane();
  await controlPlane.api.apply(objects.flat());
  const stack = await env.startStack({ controlPlane, ...options });
  await stack.proxy.until('/readyz');
  const status = async (url, extras) => (await stack.proxy.request(url, extras)).status;
  const told = (name, text) =>
    env.eventually(async () => expect((await stack.api.events(name)).join('\n')).toContain(text));
  return { ...stack, status, told };
}

export function basic(user, password) {
  return { headers: { authorization: `Basic ${btoa(`${user}:${password}`)}` } };
}
