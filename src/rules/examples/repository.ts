import type { Operator } from '../../model/build.ts';
import { NEW_SIDECAR, OLD_SIDECAR, operatorImage, PROJECTS } from '../../model/projects.ts';
import { newestNumbered, operatorOfKind } from '../../model/releases.ts';
import type { Example } from '../../model/rule.ts';
import { indented } from '../../yaml/format.ts';

export function specText(spec: string): string {
  return spec.trim() ? `spec:\n${indented(spec.trimEnd(), 2)}` : 'spec: {}';
}

export function resourceText(kind: string, name: string, spec: string): string {
  const operator = operatorOfKind(kind);
  const version = operator === 'eda' || kind === 'AWXMeshIngress' ? 'v1alpha1' : 'v1beta1';
  return `apiVersion: ${operator}.ansible.com/${version}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${specText(spec)}\n`;
}

function kustomizationText(operator: Operator, release: string, manifests: readonly string[]): string {
  return [
    `namespace: ${operator}`,
    'resources:',
    `  - github.com/ansible/${PROJECTS[operator]}/config/default?ref=${release}`,
    ...manifests.map((file) => `  - ${file}`),
    'images:',
    `  - name: ${operatorImage(operator)}`,
    `    newTag: ${release}`,
    `  - name: ${OLD_SIDECAR}`,
    `    newName: ${NEW_SIDECAR}`,
    '',
  ].join('\n');
}

/** The repository that an example stands for. Without a `spec`, its files are taken as they are. */
export function exampleFiles({ kind = 'AWX', release, spec, files = {} }: Example): Record<string, string> {
  if (spec === undefined) return { ...files };
  const operator = operatorOfKind(kind);
  const all = { [`${operator}.yaml`]: resourceText(kind, operator, spec), ...files };
  const manifests = Object.keys(all).filter((path) => /^[^/]+\.ya?ml$/.test(path));
  return { 'kustomization.yaml': kustomizationText(operator, release ?? newestNumbered(operator), manifests), ...all };
}
