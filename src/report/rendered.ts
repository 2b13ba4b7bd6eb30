import { code } from '../model/wording.ts';
import type { RenderedInstallation } from '../review/rendered.ts';
import { indented } from '../yaml/format.ts';
import { Series } from '../yaml/series.ts';

export function* renderedYaml(installations: Iterable<RenderedInstallation>): Iterable<string> {
  const objects = new Series();
  for (const { kind, name, namespace, operatorVersion, resources } of installations) {
    const label = code(`${namespace ? `${namespace}/` : ''}${name}`);
    yield `# ${kind} ${label}, operator ${operatorVersion}${resources.length ? '' : ': not rendered'}\n`;
    yield resources.map((resource, index) => `---\n${objects.part(index).write(resource)}`).join('');
  }
}

export function* renderedJson(installations: Iterable<RenderedInstallation>): Iterable<string> {
  let opening = '[';
  for (const installation of installations) {
    yield `${opening}\n${indented(JSON.stringify(installation, null, 2), 2)}`;
    opening = ',';
  }
  yield opening === '[' ? '[]\n' : '\n]\n';
}
