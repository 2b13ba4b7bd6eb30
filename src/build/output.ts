import type { Build } from '../model/build.ts';

/** What a tool produces, before it is known which build it belongs to. */
export type Output = Pick<Build, 'manifests' | 'operators' | 'problems' | 'gaps'>;

export const NOTHING: Output = { manifests: [], operators: [], problems: [], gaps: [] };

export function combine(outputs: readonly Output[]): Output {
  return {
    manifests: outputs.flatMap((output) => output.manifests),
    operators: outputs.flatMap((output) => output.operators),
    problems: outputs.flatMap((output) => output.problems),
    gaps: outputs.flatMap((output) => output.gaps),
  };
}

export function notChecked(file: string, reason: string): Output {
  return { ...NOTHING, gaps: [{ file, reason }] };
}
