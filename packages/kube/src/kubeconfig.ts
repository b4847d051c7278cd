import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
// The package's index would load every generated API class too.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { User } from '@kubernetes/client-node/dist/config_types.js';
import { parse } from 'yaml';

export class KubeconfigError extends Error {
  override readonly name = 'KubeconfigError';
}

export type Credentials = Pick<
  RequestOptions,
  'auth' | 'ca' | 'cert' | 'key' | 'rejectUnauthorized' | 'servername'
> & { readonly headers: Readonly<Record<string, string>> };

/** Where an API server is, and how to prove who we are. */
export interface ClusterAccess {
  /** The kubeconfig's path, or `in-cluster`. */
  readonly source: string;
  readonly server: URL;
  readonly proxy: URL | undefined;
  /** The context's namespace, or the pod's own. */
  readonly namespace: string | undefined;
  /** Reads files and runs plugins anew, so that credentials rotate. */
  credentials(): Promise<Credentials>;
}

type UserWithTokenFile = User & { readonly tokenFile?: string };

/** Tries `file`, `KUBECONFIG`, the pod's service account and `~/.kube/config`, in that order. */
export function loadKubeconfig(file?: string, env = process.env, context?: string): ClusterAccess {
  const [source, read] = findKubeconfig(file, env);
  try {
    const config = read();
    if (context !== undefined) chooseContext(config, context);
    return accessTo(source, config);
  } catch (cause) {
    throw new KubeconfigError(`kubeconfig ${source}: ${(cause as Error).message}`, { cause });
  }
}

export function contextNames(file?: string): string[] {
  const [, read] = findKubeconfig(file, process.env);
  return read().contexts.map(({ name }) => name);
}

function findKubeconfig(
  file: string | undefined,
  env: NodeJS.ProcessEnv,
): [source: string, read: () => KubeConfig] {
  if (file !== undefined) return [file, () => readFiles([file])];
  if (env.KUBECONFIG) {
    // As with kubectl, files of the list may be missing, so long as one is there.
    const listed = env.KUBECONFIG.split(delimiter).filter(Boolean);
    const present = listed.filter((path) => existsSync(path));
    return [env.KUBECONFIG, () => readFiles(present.length > 0 ? present : listed)];
  }
  if (env.KUBERNETES_SERVICE_HOST) return ['in-cluster', readServiceAccount];
  const home = join(env.HOME ?? homedir(), '.kube', 'config');
  if (existsSync(home)) return [home, () => readFiles([home])];
  throw new KubeconfigError(
    `no cluster to talk to: pass --kubeconfig, set KUBECONFIG, run in a pod, or create ${home}`,
  );
}

function chooseContext(config: KubeConfig, context: string): void {
  const names = config.contexts.map(({ name }) => name);
  if (!names.includes(context))
    throw new Error(
      `there is no context ${context}; the contexts are: ${names.join(', ') || 'none'}`,
    );
  config.setCurrentContext(context);
}

function readServiceAccount(): KubeConfig {
  const config = new KubeConfig();
  config.loadFromCluster();
  if (!existsSync(config.getCurrentCluster()?.caFile ?? ''))
    throw new Error('no service account is mounted; set automountServiceAccountToken: true');
  return config;
}

/** Merges as kubectl does: the first file to set a name, or the current context, wins. */
function readFiles(paths: readonly string[]): KubeConfig {
  const files = paths.map(readOneFile);
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: files.flatMap((file) => file.clusters),
    users: files.flatMap((file) => file.users),
    contexts: files.flatMap((file) => file.contexts),
    currentContext: files.find((file) => file.currentContext)?.currentContext,
  });
  return merged;
}

function readOneFile(path: string): KubeConfig {
  // A pretty error quotes the lines around it, and those may hold a token or a key.
  const document = (parse(readFileSync(path, 'utf8'), { prettyErrors: false }) ?? {}) as {
    users?: { user?: { tokenFile?: string } }[];
  };
  const config = new KubeConfig();
  config.loadFromString(JSON.stringify(document));
  config.makePathsAbsolute(dirname(resolve(path)));
  // client-node does not know this key.
  config.users = config.users.map((user, index): UserWithTokenFile => {
    const tokenFile = document.users?.[index]?.user?.tokenFile;
    return tokenFile ? { ...user, tokenFile: resolve(dirname(path), tokenFile) } : user;
  });
  return config;
}

function readUrl(field: string, text: string, schemes: readonly string[]): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && schemes.includes(url.protocol.slice(0, -1))) return url;
  throw new Error(`${field} must be a URL that starts with ${schemes.join(':// or ')}://`);
}

function accessTo(source: string, config: KubeConfig): ClusterAccess {
  const context = config.getContextObject(config.currentContext);
  if (!context)
    throw new Error('current-context names no context; set it with kubectl config use-context');
  const cluster = config.getCluster(context.cluster);
  if (!cluster) throw new Error(`context ${context.name} names no cluster of this kubeconfig`);
  const named: UserWithTokenFile | null = config.getUser(context.user);
  if (context.user && !named)
    throw new Error(`context ${context.name} names no user of this kubeconfig`);

  const server = readUrl('cluster.server', cluster.server, ['https', 'http']);
  const proxy = cluster.proxyUrl
    ? readUrl('cluster.proxy-url', cluster.proxyUrl, ['http', 'https', 'socks5'])
    : undefined;
  // Without a user, client-node would leave out the cluster's CA as well.
  const user: UserWithTokenFile = named ?? { name: 'anonymous' };
  for (const path of [cluster.caFile, user.certFile, user.keyFile, user.tokenFile])
    if (path && !existsSync(path)) throw new Error(`it names the file ${path}, which is missing`);
  config.loadFromClusterAndUser(cluster, user);

  const inTheClear = server.protocol === 'http:' && !cluster.skipTLSVerify;
  return {
    source,
    server,
    proxy,
    namespace: context.namespace?.trim(),
    credentials: () =>
      inTheClear ? Promise.resolve({ headers: {} }) : readCredentials(config, user.tokenFile),
  };
}

async function readCredentials(config: KubeConfig, tokenFile?: string): Promise<Credentials> {
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  // That agent would open a connection for each request.
  const { agent, ...credentials } = options;
  const headers = { ...(options.headers as Record<string, string>) };
  if (tokenFile) headers.Authorization = `Bearer ${(await readFile(tokenFile, 'utf8')).trim()}`;
  return { ...credentials, headers };
}
