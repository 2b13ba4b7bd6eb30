import type { Installation } from '../../model/installation.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { fluxRelease } from '../examples/helm.ts';
import { resourceFile } from '../examples/parts.ts';
import { installationsBeside } from '../facts/estate.ts';
import { metadataRef } from '../facts/spec.ts';
import { isSameResource, nameOf } from './others.ts';

const withChart = (name: string): Record<string, string> => ({
  'kustomization.yaml': `namespace: awx\nresources: [release.yaml, ${name}.yaml]\n`,
  ...fluxRelease('3.2.1'),
  ...resourceFile('AWX', name, ''),
});

export const appliedTwice: Rule = {
  id: 'applied-twice',
  severity: 'warning',
  summary: 'Two things that are deployed together create the same resource.',
  explanation:
    'Typically the chart creates an AWX named `awx`, and so does a manifest. The install then conflicts, or the settings of one are lost. Set `AWX.enabled: false`, or move the spec into the values.',
  link: 'https://github.com/ansible/awx-operator/issues/1244',
  bad: [{ files: withChart('awx') }],
  good: [{ files: withChart('second') }],
  check({ installation, estate }) {
    const fileOf = ({ resource }: Installation): string => resource.node.origin.source.file;
    const twin = installationsBeside(estate, installation).find(
      (other) => isSameResource(other, installation) && fileOf(other) !== fileOf(installation),
    );
    // One finding is enough, and the manifest's line is the easier one to read.
    if (!twin || installation.resource.node.origin.start > twin.resource.node.origin.start) return [];
    const message = `${code(fileOf(twin))} creates ${nameOf(twin)} too. Two owners of one resource conflict, or overwrite each other's settings. Keep one; for the chart, set \`AWX.enabled: false\`.`;
    return [{ at: metadataRef(installation, 'name'), message }];
  },
};
