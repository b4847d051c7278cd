import { surveyManifests, type Survey } from '@holdfast/model';
import { describeError } from '@holdfast/telemetry/describe-error';
import type { Trouble } from '@holdfast/web/api';
import type { UiFlags } from '../commands/subcommand.ts';
import { listFiles } from '../input/files.ts';
import { readManifests } from '../input/manifests.ts';
import { fingerprint, nextEdit } from '../serve/edits.ts';
import { parserOptions } from '../survey/options.ts';
import type { Source } from './source.ts';

/** Rejects if the files cannot be read at the start. Later, that only keeps the last reading. */
export async function openFiles(flags: UiFlags, stop: AbortSignal): Promise<Source> {
  const { filename: paths, namespace = 'default' } = flags;
  const read = async (signal: AbortSignal): Promise<Survey> =>
    surveyManifests(await readManifests(paths, namespace, signal), parserOptions(flags));
  // A pipe can be read only once.
  const canFollow = listFiles(paths).every(({ stats }) => stats?.isFile());
  let version = fingerprint(paths);
  let survey = await read(stop);
  let trouble: Trouble | undefined;

  return {
    origin: { type: 'files', paths },
    survey: () => survey,
    troubles: () => (trouble ? [trouble] : []),
    async run(signal) {
      while (canFollow) {
        version = await nextEdit(paths, version, signal);
        try {
          survey = await read(signal);
          trouble = undefined;
        } catch (error) {
          signal.throwIfAborted();
          const sinceMs = trouble?.sinceMs ?? Date.now();
          trouble = { type: 'files-unreadable', sinceMs, error: describeError(error) };
        }
      }
    },
  };
}
