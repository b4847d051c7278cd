import { systemClock as clock } from '@holdfast/kube';
import { runTogether } from '@holdfast/manager/caches';
import { Cluster } from '../cluster.ts';
import type { UiFlags } from '../commands/subcommand.ts';
import { EXIT, ExitError } from '../exit.ts';
import { print } from '../output.ts';
import { Audience } from './audience.ts';
import { ClusterSource } from './cluster-source.ts';
import { openFiles } from './file-source.ts';
import { TrafficHistory } from './history.ts';
import { InstallationWatch } from './installation.ts';
import { pagesOf } from './pages.ts';
import { givenAddresses, podAddresses, type ProxyAddress } from './proxy-addresses.ts';
import { serveView } from './server.ts';
import { Traffic } from './traffic.ts';

export async function ui(flags: UiFlags, stop: AbortSignal): Promise<void> {
  const hasFiles = flags.filename.length > 0;
  if (hasFiles && flags.manager.length > 0)
    throw new ExitError(EXIT.usage, 'files have no manager; leave out -f or --manager');
  using cluster = hasFiles ? undefined : new Cluster(flags);
  const ofCluster = cluster && new ClusterSource(cluster, flags);
  const source = ofCluster ?? (await openFiles(flags, stop));
  const installation = cluster && new InstallationWatch(cluster, flags);
  const proxies = (): ProxyAddress[] => {
    const fleets = installation?.current?.leader?.fleets ?? [];
    const pods = cluster && ofCluster && podAddresses(cluster, fleets, ofCluster.managerNamespace);
    return [...givenAddresses(flags.proxyMetrics), ...(pods ?? [])];
  };
  const traffic = new Traffic(proxies, new TrafficHistory(flags.pollInterval), clock);
  const audience = new Audience(clock, flags.pollInterval);
  const onLook = (): void => audience.look();

  using server = await serveView(
    flags.port,
    pagesOf({ source, installation, traffic, onLook }, flags),
  );
  await print(flags.output, { url: server.url }, ({ url }) => [
    `The view is at ${url} until you press Ctrl-C.`,
  ]);
  await runTogether(stop, {
    source: (signal) => source.run(signal),
    traffic: (signal) => audience.poll(traffic, signal),
    ...(installation && { installation: (signal) => audience.poll(installation, signal) }),
  });
}
