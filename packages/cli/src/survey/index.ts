import { surveyManifests, type Survey } from '@holdfast/model';
import type { SurveyFlags } from '../commands/shared-flags.ts';
import { parserOptions } from './options.ts';

/** Of the files if any are named, and otherwise of the cluster. Each loads only what it needs. */
export async function takeSurvey(flags: SurveyFlags, signal: AbortSignal): Promise<Survey> {
  if (flags.filename.length === 0) {
    const { surveyCluster } = await import('./from-cluster.ts');
    return surveyCluster(flags, signal);
  }
  const { readManifests } = await import('../input/manifests.ts');
  return surveyManifests(
    await readManifests(flags.filename, flags.namespace ?? 'default', signal),
    parserOptions(flags),
  );
}
