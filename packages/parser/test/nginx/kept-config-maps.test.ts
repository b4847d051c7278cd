import * as env from '@holdfast/envtest';
import { createTranslator, type SavedClass } from '../../src/index.ts';
import { Cluster, OPTIONS, refOf, type TestObject } from '../support/cluster.ts';
import { dnsEndpoints, dnsService, listenersOf } from '../support/streams.ts';
import { ADOPTED, nginxClass, nginxConfig } from './objects.ts';

const [configMap, tcpServices, udpServices] = ['nginx', 'tcp', 'udp'].map((name) => ({
  namespace: 'edge',
  name,
}));
const adoptNginx = { className: 'nginx', configMap, tcpServices, udpServices, writeStatus: false };
const main = nginxConfig({});
const tcp = env.object('ConfigMap', 'edge/tcp', { data: { 22: 'infra/dns:53' } });
const udp = env.object('ConfigMap', 'edge/udp', { data: { 53: 'infra/dns:53' } });
const CONFIG_MAPS = [main, tcp, udp];
const INSTALLED = [nginxClass, ...CONFIG_MAPS];
const [BOTH, ONLY_UDP] = [['tcp 22', 'udp 53'], ['udp 53']];
const [SECOND, MINUTE] = [1000, 60_000];

/** A manager's translator. It is a standby's until `lead`. */
class Manager {
  readonly #translator = createTranslator({ ...OPTIONS, adoptNginx, keepClasses: true });
  #now = 0;

  constructor(private readonly objects: readonly TestObject[]) {
    const all = [dnsService, dnsEndpoints(), ...objects];
    for (const kind of new Cluster().kinds)
      this.#translator.replace(
        kind,
        all.filter((one) => one.kind === kind),
      );
    this.#fetch();
  }

  lead(saved: readonly SavedClass[] = []): this {
    this.#translator.classes.recall(saved);
    return this.#fetch();
  }

  after(ms: number): this {
    this.#now += ms;
    return this;
  }

  seesDeleted(...objects: TestObject[]): this {
    for (const object of objects) this.#translator.remove(refOf(object));
    return this.#fetch();
  }

  seesCreated(object: TestObject): this {
    this.#translator.set(object.kind, object);
    return this.#fetch();
  }

  get saved(): readonly SavedClass[] {
    return this.#translator.classes.list();
  }

  get ports(): string[] {
    const fleet = this.#translator.fleet(ADOPTED);
    expect(fleet.pending).toBe(false);
    return Object.keys(listenersOf(fleet)).sort();
  }

  /** Translates, and answers for each ConfigMap that comes to be referenced. */
  #fetch(): this {
    for (let refs; (refs = this.#translator.flush(this.#now).referenced).length > 0;)
      for (const ref of refs) {
        const found = CONFIG_MAPS.find(({ metadata }) => metadata.name === ref.name);
        if (found && this.objects.includes(found)) this.#translator.set('ConfigMap', found);
        else this.#translator.remove(ref);
      }
    return this;
  }
}

const leader = (): Manager => new Manager(INSTALLED).lead();

test.each([
  ['at once', INSTALLED, []],
  ['class first', [nginxClass], CONFIG_MAPS],
  ['class last', CONFIG_MAPS, [nginxClass]],
])('an uninstall, %s, keeps the ports for the next leader too', (_order, first, then) => {
  const uninstall = (manager: Manager): Manager =>
    manager
      .seesDeleted(...first)
      .after(59 * SECOND)
      .seesDeleted(...then)
      .after(60 * MINUTE);
  const old = uninstall(leader());
  expect(old.ports).toEqual(BOTH);
  expect(new Manager([]).lead(old.saved).ports).toEqual(BOTH);
  // A standby has copies of its own, in case the leader ended before it could save.
  expect(uninstall(new Manager(INSTALLED)).lead().ports).toEqual(BOTH);
  expect(old.seesCreated(nginxClass).ports).toEqual(BOTH);
});

test('an uninstall while no manager runs keeps the ports', () => {
  expect(new Manager([]).lead(leader().saved).ports).toEqual(BOTH);
});

describe('a ConfigMap that is deleted while its class stays', () => {
  const deleteBoth = (manager: Manager): Manager =>
    manager.seesDeleted(tcp).after(MINUTE).seesDeleted(nginxClass, main, udp);

  test('does not come back when the class is deleted', () => {
    const manager = deleteBoth(leader());
    expect(manager.ports).toEqual(ONLY_UDP);
    expect(new Manager([]).lead(manager.saved).ports).toEqual(ONLY_UDP);
  });

  test('does not come back after a restart, however soon', () => {
    const { saved } = leader().seesDeleted(tcp);
    const restarted = new Manager([nginxClass, main, udp]).lead(saved);
    expect(restarted.seesDeleted(nginxClass).ports).toEqual(ONLY_UDP);
    expect(new Manager([]).lead(saved).ports).toEqual(ONLY_UDP);
  });

  test('does not come back if it went while no manager ran', () => {
    const started = new Manager([nginxClass, main, udp]).lead(leader().saved);
    expect(started.after(2 * SECOND).seesDeleted(nginxClass).ports).toEqual(ONLY_UDP);
    expect(new Manager([]).lead(started.saved).ports).toEqual(ONLY_UDP);
  });

  test("does not come back from a standby's memory, or from what was saved before", () => {
    expect(deleteBoth(new Manager(INSTALLED)).lead(leader().saved).ports).toEqual(ONLY_UDP);
  });

  test('gets no more time by being fetched again', () => {
    const manager = leader().seesDeleted(tcp).after(MINUTE).seesDeleted(tcp);
    expect(manager.seesDeleted(nginxClass).ports).toEqual(ONLY_UDP);
  });

  test('is kept by an uninstall once it has been created again', () => {
    const manager = leader().seesDeleted(tcp).after(MINUTE).seesCreated(tcp);
    expect(manager.seesDeleted(tcp).seesDeleted(nginxClass).ports).toEqual(BOTH);
  });
});
