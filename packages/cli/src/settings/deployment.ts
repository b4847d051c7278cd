// A manager's settings as its Deployment gives them, for when no manager can be asked.
import type { KubeObject, Resource } from '@holdfast/kube';
import type { SettingsView } from '@holdfast/manager/settings';
import { Command } from 'commander';
import type { Cluster } from '../cluster.ts';
import { MANAGER_FLAGS, type ManagerFlags } from '../commands/manager-flags.ts';
import type { ManagerAccessFlags } from '../commands/shared-flags.ts';
import { isOn } from '../flags.ts';
import { listInstalled, soleNamespace } from '../live/managers.ts';

const DEPLOYMENTS: Resource = {
  group: 'apps',
  version: 'v1',
  kind: 'Deployment',
  plural: 'deployments',
};

interface Container {
  readonly command?: readonly string[];
  readonly args?: readonly string[];
  readonly env?: readonly {
    readonly name: string;
    readonly value?: string;
    readonly valueFrom?: { readonly fieldRef?: { readonly fieldPath: string } };
  }[];
}

interface Deployment extends KubeObject {
  readonly spec?: {
    readonly template: {
      readonly metadata?: { readonly labels?: Readonly<Record<string, string>> };
      readonly spec: { readonly containers: readonly Container[] };
    };
  };
}

const wordsOf = ({ command = [], args = [] }: Container): string[] => [...command, ...args];

function managerIn({ spec }: Deployment): Container | undefined {
  if (spec?.template.metadata?.labels?.['app.kubernetes.io/component'] !== 'manager')
    return undefined;
  return spec.template.spec.containers.find((one) => wordsOf(one).includes('manager'));
}

/** Those whose values the Deployment itself tells. */
function variablesOf({ env = [] }: Container, namespace: string): Map<string, string> {
  return new Map(
    env.flatMap(({ name, value, valueFrom }) => {
      const known = valueFrom?.fieldRef?.fieldPath === 'metadata.namespace' ? namespace : value;
      return known === undefined ? [] : [[name, known]];
    }),
  );
}

/** Reads the container's arguments and variables as its manager would, and none of this process's. */
function flagsOf(container: Container, namespace: string): ManagerFlags {
  const variables = variablesOf(container, namespace);
  const command = new Command().exitOverride().configureOutput({ writeErr: () => undefined });
  for (const option of MANAGER_FLAGS) command.addOption(option);
  command.parseOptions(
    wordsOf(container).map((word) =>
      word.replace(/\$\((\w+)\)/g, (whole, name: string) => variables.get(name) ?? whole),
    ),
  );
  for (const option of MANAGER_FLAGS) {
    const value = variables.get(option.envVar ?? '');
    if (!value || command.getOptionValueSource(option.attributeName()) === 'cli') continue;
    if (option.required) command.parseOptions([`--${option.name()}=${value}`]);
    else if (isOn(value)) command.parseOptions([`--${option.name()}`]);
  }
  return command.opts<ManagerFlags>();
}

export async function deployedSettings(
  cluster: Cluster,
  flags: ManagerAccessFlags,
  signal: AbortSignal,
): Promise<{ name: string; settings: SettingsView }> {
  const selector = `holdfast.dev/instance=${flags.instance}`;
  const all = await listInstalled<Deployment>(cluster, DEPLOYMENTS, selector, flags, signal);
  const managers = all.filter(managerIn);
  const namespace = soleNamespace(managers) ?? '';
  const [deployment] = managers;
  const container = deployment && managerIn(deployment);
  if (!container) throw new Error('no Deployment runs one');
  return {
    name: `${namespace}/${deployment.metadata.name}`,
    settings: { namespace, ...flagsOf(container, namespace) },
  };
}
