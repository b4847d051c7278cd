import { inRepository, object, onCleanUp, type KubeObject } from '@holdfast/envtest';
import { parse } from 'yaml';
import { apply, createNamespace, kubectl, soon } from './cluster.ts';
import { fromPod, pods, restrictedPod, type Pod } from './pods.ts';
import { CHART, type Release } from './release.ts';
import { run } from './run.ts';

const IMAGE = 'localhost/prometheus:local';

export interface Series {
  readonly labels: Readonly<Record<string, string>>;
  readonly value: number;
}

interface PodMonitorSpec {
  readonly selector: { readonly matchLabels: Record<string, string> };
  readonly podMetricsEndpoints: readonly [
    { port: string; relabelings: { sourceLabels: string[]; targetLabel: string }[] },
  ];
}

async function renderedSpec<T>(release: Release, feature: string, template: string): Promise<T> {
  const options = [`--set=monitoring.${feature}.enabled=true`, `--show-only=templates/${template}`];
  const yaml = await release.helm(['template', release.name, CHART, ...options]);
  return (parse(yaml) as { spec: T }).spec;
}

/** What the Prometheus operator would make of the chart's PodMonitor. */
function scrapeConfig({ selector, podMetricsEndpoints: [endpoint] }: PodMonitorSpec): object {
  const label = Object.entries(selector.matchLabels).map(([key, value]) => `${key}=${value}`);
  const copy = (from: string[], to: string): object => ({ source_labels: from, target_label: to });
  const port = ['__meta_kubernetes_pod_container_port_name'];
  return {
    job_name: 'pod-monitor',
    kubernetes_sd_configs: [{ role: 'pod', selectors: [{ role: 'pod', label: label.join() }] }],
    relabel_configs: [
      { action: 'keep', source_labels: port, regex: endpoint.port },
      copy(['__meta_kubernetes_namespace'], 'namespace'),
      copy(['__meta_kubernetes_pod_name'], 'pod'),
      ...endpoint.relabelings.map((rule) => copy(rule.sourceLabels, rule.targetLabel)),
    ],
  };
}

function server(namespace: string, files: Record<string, string>): KubeObject[] {
  const container = {
    image: IMAGE,
    args: ['--config.file=/config/prometheus.yaml', '--storage.tsdb.path=/data'],
    volumeMounts: ['config', 'data'].map((name) => ({ name, mountPath: `/${name}` })),
  };
  const volumes = [
    { name: 'config', configMap: { name: 'prometheus' } },
    { name: 'data', emptyDir: {} },
  ];
  return [
    object('ServiceAccount', `${namespace}/prometheus`),
    object('ClusterRoleBinding', namespace, {
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
      subjects: [{ kind: 'ServiceAccount', namespace, name: 'prometheus' }],
    }),
    object('ConfigMap', `${namespace}/prometheus`, { data: files }),
    object('Pod', `${namespace}/prometheus`, {
      metadata: { labels: { app: 'prometheus' } },
      spec: restrictedPod(container, { serviceAccountName: 'prometheus', volumes }),
    }),
  ];
}

/** A real Prometheus in the cluster, with the chart's PodMonitor and alert rules. */
export class Prometheus {
  private constructor(private readonly pod: Pod) {}

  static async watch(release: Release): Promise<Prometheus> {
    const load = `set -o pipefail; ./program.sh ${IMAGE} prometheus | ./import.sh`;
    await run(['bash', '-c', load], { cwd: inRepository('e2e/images') });
    const monitor = await renderedSpec<PodMonitorSpec>(
      release,
      'podMonitor',
      'monitoring/pod-monitor.yaml',
    );
    const rules = await renderedSpec<object>(release, 'alerts', 'monitoring/alerts.yaml');
    const config = {
      global: { scrape_interval: '2s', evaluation_interval: '2s' },
      rule_files: ['rules.yaml'],
      scrape_configs: [scrapeConfig(monitor)],
    };
    const files = {
      'prometheus.yaml': JSON.stringify(config),
      // Alerts fire without their wait, which alerts.test.yaml checks.
      'rules.yaml': JSON.stringify(rules, (key, value: unknown) => (key === 'for' ? '0s' : value)),
    };

    const namespace = await createNamespace('prometheus');
    await apply(server(namespace, files));
    onCleanUp(() => kubectl(`delete clusterrolebinding ${namespace}`));
    const pod = await soon(
      async () => (await pods(namespace, 'app')).find((p) => p.ready) ?? false,
    );
    await soon(() => fromPod(pod, 9090, '/-/ready'));
    return new Prometheus(pod);
  }

  async query(expression: string): Promise<Series[]> {
    const path = `/api/v1/query?query=${encodeURIComponent(expression)}`;
    const { data } = JSON.parse(await fromPod(this.pod, 9090, path)) as {
      data: { result: { metric: Series['labels']; value: [number, string] }[] };
    };
    return data.result.map(({ metric, value }) => ({ labels: metric, value: Number(value[1]) }));
  }

  /** An expression's value for each pod that has one. */
  async byPod(expression: string): Promise<Record<string, number>> {
    const series = await this.query(expression);
    return Object.fromEntries(series.map(({ labels, value }) => [labels.pod ?? '', value]));
  }
}
