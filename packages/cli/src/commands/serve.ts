import { isIP } from 'node:net';
import { InvalidArgumentError } from 'commander';
import { flag, hostPort, listFlag, switchFlag } from '../flags.ts';
import { directory, HAPROXY_FLAGS } from './haproxy-flags.ts';
import { declare, FILE_FLAGS, OUTPUT_FLAG, PARSER_FLAGS } from './shared-flags.ts';
import type { GivenEndpoint, Register, ServeFlags } from './subcommand.ts';

function endpoint(text: string): GivenEndpoint {
  const [, namespace, name, address] = /^(?:([^/=]+)\/)?([^/=]+)=(.+)$/.exec(text) ?? [];
  if (name && address) {
    const { host, port } = hostPort(address.replace(/^(localhost)?:/, '127.0.0.1:'));
    if (isIP(host) && port > 0) return { namespace, name, host, port };
  }
  throw new InvalidArgumentError('Use [NAMESPACE/]SERVICE=IP:PORT, such as shop=127.0.0.1:3000.');
}

const OPTIONS = [
  ...FILE_FLAGS,
  flag('--fleet <fleet>', 'of several, serve ingress/CLASS or gateway/NAMESPACE/NAME'),
  listFlag('--endpoint <service=ip:port>', "send a Service's traffic here", endpoint),
  switchFlag('--echo', 'answer for Services that have no endpoints, with the request'),
  ...HAPROXY_FLAGS,
  flag('--state-dir <dir>', "for HAProxy's files; else a temporary one", directory),
  flag('--listen <host:port>', 'serve /healthz, /readyz and /metrics here', hostPort),
  ...PARSER_FLAGS,
  OUTPUT_FLAG,
];

export const registerServe: Register = (program, stop) => {
  const command = program
    .command('serve')
    .summary('Serve manifests with no cluster, and follow edits to them.')
    .description(
      'Run the parser and one proxy over files, on every address of this machine. An edit is ' +
        'applied when it is saved; a broken one keeps the last good config. Needs HAProxy.',
    );
  declare(command, OPTIONS, [
    'holdfast serve -f examples/ --echo --port-map 80=8080,443=8443',
    'holdfast serve -f routes.yaml --endpoint shop=127.0.0.1:3000',
  ]).action(async (flags: ServeFlags) => {
    const { serve } = await import('../serve/serve.ts');
    await serve(flags, stop);
  });
};
