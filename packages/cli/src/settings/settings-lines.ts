import type { Settings } from '@holdfast/model';

function origin({ source, name = '' }: Settings): string {
  if (source === 'manager') return `of the manager ${name}`;
  return source === 'deployment' ? `of the Deployment ${name}` : 'from your flags alone';
}

/** None for files, which are judged with the flags alone. */
export function settingsLines(settings: Settings | undefined): string[] {
  if (!settings) return [];
  const { flags, failures = [] } = settings;
  return [
    `Settings ${origin(settings)}: ${flags.join(' ') || 'the defaults'}`,
    ...(failures.length > 0 ? [`  No manager could be asked: ${failures.join('; ')}`] : []),
  ];
}
