// One data plane for a test file, with one route, `shop.test`, whose policies each test replaces.
import type { Change, Policies, Route } from '@holdfast/config';
import { startBackend, type RequestOptions } from '@holdfast/envtest';
import { backend, http, https, route } from '../engine/entries.ts';
import { startDataPlane } from '../engine/fixture.ts';

export type Site = Awaited<ReturnType<typeof startSite>>;

/** `helper` is a second backend, for policies to ask. */
export async function startSite(...more: Change[]) {
  const [app, helper] = [await startBackend('app'), await startBackend('helper')];
  const base = [http(), https('**'), backend('app', [app]), backend('helper', [helper])];
  const plane = await startDataPlane([...base, ...more]);
  return {
    ...plane,
    app,
    helper,
    serve(policies: Policies, rest: Partial<Route> = {}) {
      for (const each of [app, helper]) Object.assign(each, { behaviour: {} }).requests.length = 0;
      return plane.apply(route('shop.test', 'app', { policies, ...rest }));
    },
    /** The path is sent as it is. */
    get: (path = '/', options: Partial<RequestOptions> = {}) =>
      plane.request('http://shop.test/', { path, ...options }),
    async status(path = '/', options: Partial<RequestOptions> = {}) {
      return (await this.get(path, options)).status;
    },
  };
}

export const from = (client: string) => ({ headers: { 'x-forwarded-for': client } });

export const login = (name: string, password: string) => ({
  headers: { authorization: `Basic ${Buffer.from(`${name}:${password}`).toString('base64')}` },
});
