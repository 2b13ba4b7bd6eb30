import type { Source } from '../../../model/node.ts';
import { UNKNOWN } from '../../../model/placeholder.ts';
import type { Ref } from '../../../model/ref.ts';
import { below, itemsIn, nodeOf, rootOf, textIn, valueIn } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { OUR_API } from '../../mentions.ts';
import { combine, NOTHING, notChecked, type Output } from '../../output.ts';
import { baseName, directoryOf, within } from '../../paths.ts';
import { ValueLayers } from '../layers.ts';
import { OFFICIAL_CHART } from '../official/versions.ts';
import { isChart, type LocalChart, namespaceIn, pinIn, type RemoteChart } from '../release.ts';
import { outlineTemplate } from '../template-text.ts';

export function isHelmfile(path: string): boolean {
  return /(?:^|\/)helmfile(?:\.d\/)?[^/]*\.ya?ml(?:\.gotmpl)?$/.test(path);
}

function chartOf(
  workspace: Workspace,
  release: Ref,
  repositories: readonly Ref[],
  here: string,
): RemoteChart | LocalChart {
  const written = textIn(release, 'chart') ?? '';
  const directory = within(here, written);
  if (written && directory && isChart(workspace, directory)) return { directory };
  const repository = repositories.find((each) => textIn(each, 'name') === directoryOf(written));
  return {
    name: baseName(written),
    version: pinIn(release, 'version'),
    repository: repository && pinIn(repository, 'url'),
  };
}

function layersOf(workspace: Workspace, release: Ref, here: string): ValueLayers {
  const layers = new ValueLayers(workspace);
  for (const at of itemsIn(release, 'values')) {
    const name = textIn(at);
    const template = name?.endsWith('.gotmpl') ? workspace.source(within(here, name) ?? '') : undefined;
    if (template) layers.addTemplate(template);
    else if (name) layers.addFile(here, name, at);
    else layers.add(nodeOf(at));
  }
  for (const setting of itemsIn(release, 'set')) layers.setItem(setting, UNKNOWN, false);
  // Environments, inherited templates and secrets can all add more.
  layers.partial = true;
  return layers;
}

/** Renders the releases of a helmfile as far as they can be read without running its templates. */
export function renderHelmfile(workspace: Workspace, source: Source): Output {
  const { documents, faithful } = outlineTemplate(source, () => UNKNOWN);
  const roots = documents.map(rootOf);
  const repositories = roots.flatMap((root) => itemsIn(root, 'repositories'));
  const here = directoryOf(source.file);
  const releases = roots
    .flatMap((root) => itemsIn(root, 'releases'))
    .filter((each) => valueIn(each, 'installed') !== false);
  if (!faithful) {
    const isOurs = source.text.includes(OFFICIAL_CHART) || OUR_API.test(source.text);
    return isOurs ? notChecked(source.file, 'it is a helmfile whose templates have logic') : NOTHING;
  }
  return combine(
    releases.map((release) =>
      layersOf(workspace, release, here).render(chartOf(workspace, release, repositories, here), {
        at: below(release, 'chart'),
        name: textIn(release, 'name') ?? '',
        namespace: namespaceIn(below(release, 'namespace')),
        upgradesCrds: false,
      }),
    ),
  );
}
