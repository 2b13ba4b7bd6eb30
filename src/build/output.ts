import type { Build, Manifest } from '../model/build.ts';
import type { Workspace } from '../workspace/workspace.ts';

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

/** For files that may well be elsewhere, so that their absence stops nothing. */
export function withoutFailures(output: Output): Output {
  return { ...output, gaps: output.gaps.map(({ file, reason }) => ({ file, reason })) };
}

/** Makes every object depend on more files, the operators' Deployments included. */
export function withInputs(output: Output, files: ReadonlySet<string>): Output {
  const widened = (each: Manifest): Manifest => ({
    ...each,
    inputs: each.inputs ? new Set([...each.inputs, ...files]) : files,
  });
  return {
    ...output,
    manifests: output.manifests.map(widened),
    operators: output.operators.map((each) =>
      each.deployment ? { ...each, deployment: widened(each.deployment) } : each,
    ),
  };
}

/** Runs a tool that does not say which file shaped which object. Each is taken to depend on all that it read. */
export function traced(workspace: Workspace, render: () => Output): Output {
  const { value, inputs } = workspace.track(render);
  return withInputs(value, inputs);
}
