import { stopsBuild } from '../model/build.ts';
import { nodeAt } from '../model/node.ts';
import type { Value, ValueMap } from '../model/value.ts';
import { redactedObject, redactedValue } from '../redact/values.ts';
import { touches } from '../workspace/workspace.ts';
import { evaluate } from './evaluate.ts';
import { prepare, type Target } from './prepare.ts';

export interface RenderedInstallation {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | null;
  readonly operatorVersion: string;
  /** As built, before the CRD's defaults. */
  readonly spec: Value;
  /** Empty for a kind or release that is not rendered. */
  readonly resources: readonly ValueMap[];
}

export interface Rendered {
  readonly installations: Iterable<RenderedInstallation>;
  /** The files that could not be evaluated, so that something may be missing. */
  readonly incomplete: readonly string[];
}

/** What the operator would create for each resource, without credentials. Each is rendered as it is asked for. */
export function renderAll(target: Target): Rendered {
  const { head, policy, scope } = prepare(target);
  const inScope = ({ inputs }: { inputs: ReadonlySet<string> }): boolean => !scope || touches(inputs, scope);
  function* installations(): Iterable<RenderedInstallation> {
    for (const installation of head.installations.filter(inScope)) {
      const { kind, name, namespace, node } = installation.resource;
      const spec = nodeAt(node, ['spec']);
      yield {
        kind,
        name,
        namespace: namespace ?? null,
        operatorVersion: installation.release.version,
        spec: spec ? redactedValue(spec) : {},
        resources: evaluate(installation, policy).rendering?.objects.map(redactedObject) ?? [],
      };
    }
  }
  const incomplete = head.builds
    .filter(inScope)
    .flatMap(({ gaps, problems }) => [
      ...gaps.map(({ file }) => file),
      ...problems.filter(stopsBuild).map(({ at }) => at.root.origin.source.file),
    ]);
  return { installations: installations(), incomplete: [...new Set(incomplete)] };
}
