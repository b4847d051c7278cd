import { surveyManifests, type Survey } from '@holdfast/model';
import type { SourceFlags } from '../commands/shared-flags.ts';
import { parserOptions } from './options.ts';

/** Of the files if any are named, and otherwise of the cluster. Each loads only what it needs. */
export async function takeSurvey(flags: SourceFlags, signal: AbortSignal): Promise<Survey> {
  const options = parserOptions(flags);
  if (flags.filename.length === 0) {
    const { surveyCluster } = await import('./from-cluster.ts');
    return surveyCluster(flags, options, signal);
  }
  const { readManifests } = await import('../input/manifests.ts');
  return surveyManifests(
    await readManifests(flags.filename, flags.namespace ?? 'default', signal),
    options,
  );
}
