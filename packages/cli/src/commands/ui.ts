import { duration, flag, hostPort, integer, listFlag } from '../flags.ts';
import { declare, OUTPUT_FLAG, SOURCE_FLAGS, SURVEY_FLAGS } from './shared-flags.ts';
import type { Register, UiFlags } from './subcommand.ts';

const OPTIONS = [
  flag('--port <port>', 'on 127.0.0.1; 0 for any free one', integer(0, 65_535), '7600'),
  ...SOURCE_FLAGS,
  ...SURVEY_FLAGS.filter((option) => option.name() !== 'all-namespaces'),
  listFlag(
    '--proxy-metrics <host:port>',
    'the --listen address of a proxy on this machine',
    hostPort,
  ),
  flag('--poll-interval <duration>', 'between two looks at managers and proxies', duration, '2s'),
  OUTPUT_FLAG,
];

export const registerUi: Register = (program, stop) => {
  const command = program
    .command('ui')
    .summary('Look at problems, routes and live traffic in a browser.')
    .description(
      'Serve a read-only web view on 127.0.0.1, of the files or else of the cluster. It follows ' +
        'changes, and reaches managers and proxies by port-forward to their pods.',
    );
  declare(command, OPTIONS, [
    'holdfast ui',
    'holdfast ui -f manifests/ --adopt-nginx-class nginx',
    'holdfast ui --manager 127.0.0.1:8080 --proxy-metrics 127.0.0.1:9902',
  ]).action(async (flags: UiFlags) => {
    const { ui } = await import('../ui/ui.ts');
    await ui(flags, stop);
  });
};
