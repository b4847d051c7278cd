import type { KubeObject } from '../cluster/kinds.ts';
import { installGatewayApi, removeGatewayApi } from '../cluster/manifests.ts';
import { object } from '../cluster/objects.ts';
import type { Model } from './backups.ts';
import type { Random } from './random.ts';
import { GATEWAY, siteAt, STEADY } from './sites.ts';
import type { World } from './world.ts';

/** The kinds that come and go, and objects by which the Gateway's config shows that they do. */
const OPTIONAL: Readonly<Record<string, readonly KubeObject[]>> = {
  GRPCRoute: [
    object('GRPCRoute', 'grpc', {
      spec: {
        parentRefs: [{ name: GATEWAY }],
        hostnames: [siteAt('grpc').host],
        rules: [{ backendRefs: [{ name: STEADY, port: 80 }] }],
      },
    }),
  ],
  BackendTLSPolicy: [],
  ListenerSet: [],
  ReferenceGrant: [],
  TLSRoute: [],
};

/** The Gateway API's CRDs that the untouched routes can do without. */
export class OptionalCrds implements Model {
  #installed = new Set<string>();

  constructor(private readonly world: World) {}

  async installOne(random: Random): Promise<void> {
    if (this.#absent.length === 0) await this.removeOne(random);
    const kind = random.pick(this.#absent);
    await this.world.ask(`install ${kind}`, async (api) => {
      await installGatewayApi(api, { kinds: [kind] });
      await api.apply(OPTIONAL[kind] ?? []);
    });
    this.#installed.add(kind);
    this.world.run.note(`${kind} is installed`);
  }

  async removeOne(random: Random): Promise<void> {
    if (this.#installed.size === 0) await this.installOne(random);
    const kind = random.pick([...this.#installed]);
    await this.world.ask(`remove ${kind}`, (api) => removeGatewayApi(api, { kinds: [kind] }));
    this.#installed.delete(kind);
    this.world.run.note(`${kind} is removed`);
  }

  checkpoint(): () => void {
    const installed = [...this.#installed];
    return () => (this.#installed = new Set(installed));
  }

  get #absent(): string[] {
    return Object.keys(OPTIONAL).filter((kind) => !this.#installed.has(kind));
  }
}
