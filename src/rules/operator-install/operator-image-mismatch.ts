import type { OperatorInstall } from '../../model/build.ts';
import type { Fix } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import { operatorImage } from '../../model/projects.ts';
import { RELEASES } from '../../model/releases.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { PINNED_IMAGE, withKustomization } from '../examples/parts.ts';
import { failureUnderCrds } from '../facts/crds.ts';
import { written } from '../facts/spec.ts';
import { repin } from '../facts/upgrade.ts';
import { overrideImage } from './image-override.ts';

function mismatchOf(installation: Installation, install: OperatorInstall): Problem[] {
  const { crds, image, operator } = install;
  if (!crds || install.via !== 'kustomize' || !install.deployment || isPlaceholder(image?.text)) return [];
  if (image?.text === crds.text) return [];
  const isRelease = (text: string): boolean => RELEASES[operator].includes(text);
  const at = image?.at ?? crds.at;
  const fixes = (): Fix[] => {
    const changes = image
      ? repin(image, crds.text)
      : overrideImage(install, operatorImage(operator), { newTag: crds.text });
    return isRelease(crds.text) && changes.length ? [{ title: `Run operator ${crds.text}`, changes }] : [];
  };
  const remedy = `Give the \`images\` entry named ${code(operatorImage(operator))} the same version as \`?ref=\`.`;
  const base = code(crds.text);
  if (operator === 'eda' && (image?.text ?? '0.0.1') === '0.0.1') {
    if (crds.text === '0.0.1' || written(installation, 'automation_host_connection_secrets')) return [];
    const message = `This runs EDA operator 0.0.1, the base's default whatever \`?ref=\` says. That release demands a setting which the CRDs of ${base} no longer have, so every reconcile stops at once. ${remedy}`;
    return [{ at, message, fixes }];
  }
  if (!image && isRelease(crds.text) && crds.text !== '0.14.0') {
    const message = `No \`images\` entry matches the operator's image, so it runs \`latest\` with the CRDs of ${base}, and may upgrade AWX whenever its pod restarts. ${remedy} A mirror goes in \`newName\`.`;
    return [{ at, message, fixes, severity: 'warning' }];
  }
  const floats = (text: string): boolean => /^(?:latest|devel|main)$/.test(text);
  const tag = image?.text ?? crds.text;
  const comparable = [tag, crds.text].every((text) => isRelease(text) || floats(text));
  if (tag === crds.text || !comparable || (floats(tag) && floats(crds.text))) return [];
  const failure = isRelease(tag) && isRelease(crds.text) ? failureUnderCrds(installation, crds.text) : undefined;
  const outcome = failure ?? 'Fields and defaults that only one of them knows are refused or left undefined';
  const message = `The operator's code is ${code(tag)}, but its CRDs and roles come from ${base}. ${outcome}. Use one version for \`?ref=\` and the image tag.`;
  // Older CRDs mean an upgrade that is half done. Otherwise it is not evident which of the two is meant.
  const catchUp = (): Fix[] => (failure ? [{ title: `Use the CRDs of ${tag}`, changes: repin(crds, tag) }] : []);
  return [{ at, message, fixes: catchUp, severity: failure ? 'error' : 'warning' }];
}

export const operatorImageMismatch: Rule = {
  id: 'operator-image-mismatch',
  severity: 'error',
  summary: "The operator's image is not the release that `?ref=` names.",
  explanation:
    "A base's `?ref=` chooses the CRDs, and the image tag chooses the code. Without an `images` entry that has the upstream name, the AWX base runs `latest` and the EDA base runs 0.0.1, which cannot reconcile any later resource. That is an error, and so is an image that needs a default or a kind which the older CRDs lack.",
  link: 'https://github.com/ansible/eda-server-operator/issues/148',
  bad: [
    withKustomization('images:\n  - name: registry.example.com/ansible/awx-operator\n    newTag: 2.19.1'),
    withKustomization(PINNED_IMAGE, '', '2.19.0'),
  ],
  good: [withKustomization(PINNED_IMAGE)],
  check: ({ installation }) =>
    installation.operatorInstall ? mismatchOf(installation, installation.operatorInstall) : [],
};
