import { parseHeader, parseUrl, type Header, type Url } from '@holdfast/model/request';
import { InvalidArgumentError, Option } from 'commander';
import { flag, matching } from '../flags.ts';
import { declare, OUTPUT_FLAG, SOURCE_FLAGS, SURVEY_FLAGS } from './shared-flags.ts';
import type { ExplainFlags, Register } from './subcommand.ts';

function url(text: string): Url {
  const parsed = parseUrl(text);
  if (parsed) return parsed;
  throw new InvalidArgumentError(
    'Use an http or https URL, such as https://shop.example.com/cart, tcp://HOST:PORT or udp://HOST:PORT.',
  );
}

function header(text: string, earlier: readonly Header[]): Header[] {
  const parsed = parseHeader(text);
  if (parsed) return [...earlier, parsed];
  throw new InvalidArgumentError('Use "NAME: VALUE".');
}

const OPTIONS = [
  flag(
    '-X, --request <method>',
    "the request's method",
    matching('[-A-Z_]+', 'Use a method in capitals, such as POST.'),
    'GET',
  ),
  new Option('-H, --header <header>', '"NAME: VALUE"; repeatable')
    .argParser(header)
    .default([], 'none')
    .env('HOLDFAST_HEADER'),
  flag('--fleet <fleet>', 'ask only ingress/CLASS or gateway/NAMESPACE/NAME'),
  ...SOURCE_FLAGS,
  ...SURVEY_FLAGS,
  OUTPUT_FLAG,
];

export const registerExplain: Register = (program, stop) => {
  const command = program
    .command('explain')
    .summary('Where does this request go? Show the rule that wins, and why others lose.')
    .description(
      'Show the listener, certificate, rule, filters and backends for a request, from the files ' +
        'or else from the cluster, and the routes that ask for it in vain. It sends no request. ' +
        'Exits 1 if no route takes it, or its Service has no ready endpoint.',
    )
    .argument('<url>', 'http:// unless it says https://, tcp:// or udp://', url);
  declare(command, OPTIONS, [
    'holdfast explain https://shop.example.com/cart',
    'holdfast explain -f manifests/ -X POST -H "x-canary: always" canary.example.com/orders',
  ]).action(async (target: Url, flags: ExplainFlags) => {
    const { explain } = await import('../explain/explain.ts');
    await explain(target, flags, stop);
  });
};
