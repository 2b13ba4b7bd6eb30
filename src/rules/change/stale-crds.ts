import { fieldsOf } from '../../catalogue/index.ts';
import type { Installation } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import { compareReleases } from '../../model/releases.ts';
import type { Estate, Rule } from '../../model/rule.ts';
import { mapAt, stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { fluxRelease } from '../examples/helm.ts';
import { failureUnderCrds } from '../facts/crds.ts';
import { manifestsOfKind } from '../facts/estate.ts';
import { fixSetting } from '../facts/spec.ts';

function appliesCrdsSeparately(estate: Estate, version: string): boolean {
  return (
    manifestsOfKind(estate, 'CustomResourceDefinition').some(({ name }) => name === 'awxs.awx.ansible.com') ||
    estate.builds.some(({ operators }) =>
      operators.some(({ chart, deployment, crds }) => !chart && !deployment && crds?.text === version),
    )
  );
}

function consequenceOf(installation: Installation, installed: string): { text: string; fails: boolean } | undefined {
  const { resource, release } = installation;
  const failure = failureUnderCrds(installation, installed);
  if (failure) return { text: failure, fails: true };
  const known = new Set(fieldsOf(resource.kind, installed));
  const added = [...(fieldsOf(resource.kind, release.crdVersion) ?? [])].filter((field) => !known.has(field));
  const used = added.find((field) => field in mapAt(resource.node.value, ['spec']));
  if (used) return { text: `They do not know ${code(used)}, so it is dropped or refused`, fails: true };
  return added.length
    ? { text: 'Fields that the new release adds will be dropped or refused', fails: false }
    : undefined;
}

export const staleCrds: Rule = {
  id: 'stale-crds',
  severity: 'error',
  summary: 'A chart upgrade leaves the old CRDs in the cluster.',
  explanation:
    'Helm installs CRDs once and never upgrades them, and neither does Flux unless `upgrade.crds` is `CreateReplace`. Several operator releases rely on a default or a kind that only their own CRDs have. It is an error under Flux where the new release is known to fail; with plain Helm you may apply the CRDs by hand.',
  link: 'https://github.com/ansible/awx-operator/issues/1907',
  bad: [{ files: fluxRelease('2.19.1'), before: { files: fluxRelease('2.17.0') } }],
  good: [
    { files: fluxRelease('2.19.1', '  upgrade: {crds: CreateReplace}\n'), before: { files: fluxRelease('2.17.0') } },
    { files: fluxRelease('3.2.1'), before: { files: fluxRelease('3.2.0') } },
  ],
  check({ installation, before, estate }): Problem[] {
    const install = installation.operatorInstall;
    if (!install?.chart || install.chart.upgradesCrds || !before || installation.resource.kind !== 'AWX') return [];
    const [installed, wanted] = [before.installation.release, installation.release];
    const isKnown = installed.certainty === 'pinned' && wanted.certainty === 'pinned';
    if (
      !isKnown ||
      compareReleases(wanted.crdVersion, installed.crdVersion) <= 0 ||
      appliesCrdsSeparately(estate, wanted.crdVersion)
    )
      return [];
    const consequence = consequenceOf(installation, installed.crdVersion);
    if (!consequence) return [];
    const { root } = install.at;
    const isFlux = stringAt(root.value, ['kind']) === 'HelmRelease';
    const remedy = isFlux
      ? 'Set `upgrade.crds: CreateReplace`.'
      : `Apply the CRDs of ${wanted.crdVersion} with \`kubectl apply --server-side\` first.`;
    return [
      {
        at: install.chart.version.at,
        severity: isFlux && consequence.fails ? 'error' : 'warning',
        message: `Helm does not upgrade CRDs, so the cluster keeps those of ${installed.crdVersion} or older. ${consequence.text}. ${remedy}`,
        fixes: isFlux
          ? fixSetting('Let Flux upgrade the CRDs', { root, path: ['spec', 'upgrade', 'crds'] }, 'CreateReplace')
          : undefined,
      },
    ];
  },
};
