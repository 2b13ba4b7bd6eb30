import { splitImage } from '../../kubernetes/image.ts';
import { CONTAINERS } from '../../kubernetes/pod/location.ts';
import type { OperatorInstall } from '../../model/build.ts';
import type { Change, Fix } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Problem } from '../../model/problem.ts';
import { NEW_SIDECAR, OLD_SIDECAR, operatorImage } from '../../model/projects.ts';
import { RELEASES } from '../../model/releases.ts';
import type { Rule } from '../../model/rule.ts';
import { listAt, stringAt, type ValueMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { failureUnderCrds } from '../facts/crds.ts';
import { PINNED_IMAGE, withKustomization } from '../facts/examples.ts';
import { appendToKustomization, kustomizationOf } from '../facts/kustomization.ts';
import { written } from '../facts/spec.ts';
import { repin, upgradeFixes } from '../facts/upgrade.ts';

/** Sets keys of the `images` entry for an image. An entry that names a mirror of it was meant to be that entry. */
function overrideImage(install: OperatorInstall, name: string, keys: ValueMap): Change[] {
  const root = kustomizationOf(install);
  const names = listAt(root?.value, ['images']).map((entry) => stringAt(entry, ['name']) ?? '');
  const index = names.findIndex((each) => each.endsWith(name.slice(name.lastIndexOf('/'))));
  if (!root || index < 0) return appendToKustomization(install, 'images', { name, ...keys });
  const mirror = names[index] === name ? {} : { name, newName: names[index] };
  return Object.entries({ ...mirror, ...keys }).map(([key, value = null]) =>
    setTo({ root, path: ['images', index, key] }, value),
  );
}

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

export const sidecarImageGone: Rule = {
  id: 'sidecar-image-gone',
  severity: 'warning',
  summary: "The operator's sidecar image is no longer in its registry.",
  explanation: `\`${OLD_SIDECAR}\` has been reported as unavailable since March 2026. The operator's pod starts only where a node or a mirror still has it. \`${NEW_SIDECAR}\` has the same tags, and chart 3.2.1 uses it.`,
  link: 'https://github.com/ansible/awx-operator/issues/2107',
  bad: [withKustomization(PINNED_IMAGE)],
  good: [withKustomization(`${PINNED_IMAGE}\n  - name: ${OLD_SIDECAR}\n    newName: ${NEW_SIDECAR}`)],
  check({ installation }) {
    const install = installation.operatorInstall;

    const images = listAt(install?.deployment?.node.value, CONTAINERS).map(
      (container) => stringAt(container, ['image']) ?? '',
    );
    const index = images.findIndex((image) => splitImage(image).name === OLD_SIDECAR);
    if (!install?.deployment || index < 0) return [];
    const vendored = { root: install.deployment.node, path: [...CONTAINERS, index, 'image'] };
    const fixes = (): Fix[] => {
      // Charts 3.x differ little, while an older chart would bring an operator upgrade with it.
      if (install.chart?.version.text.startsWith('3.')) return upgradeFixes(installation, '3.2.1');
      const changes: Change[] =
        install.via === 'manifest'
          ? [setTo(vendored, images[index]?.replace(OLD_SIDECAR, NEW_SIDECAR) ?? '')]
          : overrideImage(install, OLD_SIDECAR, { newName: NEW_SIDECAR });
      return changes.length ? [{ title: 'Pull the sidecar from quay.io', changes }] : [];
    };
    const remedy = install.chart ? 'Use chart 3.2.1, or rewrite the image' : 'Rewrite the image';
    const message = `The operator's sidecar image \`${OLD_SIDECAR}\` was removed from its registry. On a node that has not cached it, the operator never starts. ${remedy} to \`${NEW_SIDECAR}\`.`;
    return [{ at: install.via === 'manifest' ? vendored : (install.chart?.version.at ?? install.at), message, fixes }];
  },
};
