import type { JSX } from 'preact';
import { isHandRun, type Plots, type State } from '../api.ts';
import { usePage } from '../data.ts';
import { count, some } from '../words.ts';
import { Prose } from './basics.tsx';
import { TrafficPlots } from './plot.tsx';

/** Whose requests the figures leave out, and why. */
export function gapsOf({ origin, installation, trafficSources: sources }: State): string[] {
  const old = sources.filter(({ state }) => state === 'too-old').map(({ name }) => name);
  const lost = sources.filter((source) => source.state === 'unreachable');
  const proxies = installation?.leader?.fleets.flatMap((fleet) => fleet.proxies) ?? [];
  const unnamed = proxies.filter(isHandRun).length - sources.filter(isHandRun).length;
  const flag = 'Give the `--listen` address of each with `--proxy-metrics`.';
  return [
    old.length > 0 &&
      `Not counted: ${some(old)}. Proxies of release 0.1 do not count requests by route; upgrade to see theirs.`,
    lost[0] && `Not counted: ${some(lost.map(({ name }) => name))} (${lost[0].error}).`,
    unnamed > 0 && `Not counted: ${count(unnamed, 'proxy', 'proxies')} run by hand. ${flag}`,
    sources.length + proxies.length === 0 &&
      (origin.type === 'files'
        ? 'Files have no traffic. To see that of `holdfast serve`, give its `--listen` address with `--proxy-metrics`.'
        : 'No proxy is known, so there is no traffic to show.'),
  ].filter((gap) => typeof gap === 'string');
}

/** Other fleets' proxies go on giving points. Those since the last request are a gap, and not zero. */
function withUnknownEnd(plots: Plots, key: string): Plots {
  const series = plots.series[key] ?? [];
  const last = series.slice(0, -1).findLastIndex((rates) => rates?.requests);
  return { ...plots, series: { [key]: series.map((rates, at) => (at > last ? null : rates)) } };
}

interface LiveProps {
  readonly state: State;
  readonly of: string;
  /** No proxy that has this traffic is read. */
  readonly isUncounted?: boolean;
}

/** Live plots of one key of the traffic, with what they leave out. */
export function LiveTraffic({ state, of, isUncounted }: LiveProps): JSX.Element {
  const { value } = usePage('plots', state, [['key', of]]);
  const plots = value && isUncounted ? withUnknownEnd(value, of) : value;
  const hasPlots = plots && Object.values(plots.series)[0]?.some(Boolean);
  const gaps = gapsOf(state);
  return (
    <>
      {hasPlots && <TrafficPlots plots={plots} of={of} />}
      {(hasPlots || gaps.length > 0 ? gaps : ['Waiting for the first counts.']).map((gap) => (
        <p class="remark" key={gap}>
          <Prose text={gap} />
        </p>
      ))}
    </>
  );
}
