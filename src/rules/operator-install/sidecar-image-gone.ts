import { splitImage } from '../../kubernetes/image.ts';
import { CONTAINERS } from '../../kubernetes/pod/location.ts';
import type { Change, Fix } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import { NEW_SIDECAR, OLD_SIDECAR } from '../../model/projects.ts';
import type { Rule } from '../../model/rule.ts';
import { listAt, stringAt } from '../../model/value.ts';
import { PINNED_IMAGE, withKustomization } from '../examples/parts.ts';
import { upgradeFixes } from '../facts/upgrade.ts';
import { overrideImage } from './image-override.ts';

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
