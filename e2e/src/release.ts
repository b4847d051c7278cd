import { inRepository, onCleanUp } from '@holdfast/envtest';
import { createNamespace, kubectl, setting, soon } from './cluster.ts';
import { pods, type Pod } from './pods.ts';
import { run } from './run.ts';

export const CHART = inRepository('charts/holdfast');

/** What to install. */
interface Version {
  readonly chart: string;
  readonly image: string;
}

/** A Helm release of the chart. Its name is also that of its IngressClass and its GatewayClass. */
export class Release {
  private constructor(
    readonly name: string,
    readonly namespace: string,
  ) {}

  /** Installs into a namespace of its own, waits for the managers, and uninstalls at clean-up. */
  static async install(
    name: string,
    values: object = {},
    version: Version = { chart: CHART, image: setting('E2E_IMAGE') },
  ): Promise<Release> {
    const release = new Release(name, await createNamespace(name));
    onCleanUp(() => release.helm(['uninstall', name, '--ignore-not-found']));
    await release.#deploy(['install'], values, version);
    return release;
  }

  /** Changes some values and keeps the rest. */
  async upgrade(values: object, image = setting('E2E_IMAGE')): Promise<void> {
    await this.#deploy(['upgrade', '--reset-then-reuse-values'], values, { chart: CHART, image });
  }

  async #deploy(verb: readonly string[], values: object, { chart, image }: Version): Promise<void> {
    const imageValues = image.replace(/^(.*):(.*)$/, 'image.repository=$1,image.tag=$2');
    await this.helm(
      [...verb, this.name, chart, '--values=-', `--set-string=${imageValues}`, '--wait'],
      JSON.stringify(values),
    );
  }

  helm(args: readonly string[], input?: string): Promise<string> {
    const where = [`--kubeconfig=${setting('KUBECONFIG')}`, `--namespace=${this.namespace}`];
    return run(['helm', ...where, ...args], { input });
  }

  managers(): Promise<Pod[]> {
    return pods(this.namespace, 'app.kubernetes.io/component=manager');
  }

  /** Waits until one of the managers' pods holds the Lease. */
  leader(): Promise<Pod> {
    const lease = `lease/${this.name}-leader -n ${this.namespace}`;
    return soon(async () => {
      const holder = await kubectl(`get ${lease} -o jsonpath={.spec.holderIdentity}`);
      return (await this.managers()).find(({ name }) => holder.startsWith(name)) ?? false;
    });
  }
}
