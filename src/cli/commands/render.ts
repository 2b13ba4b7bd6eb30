import { once } from 'node:events';
import { stringAt, type ValueMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { type RenderedInstallation, renderAll } from '../../review/rendered.ts';
import { formatBlock, indented } from '../../yaml/format.ts';
import type { Command } from '../arguments.ts';
import { openProject } from '../project.ts';

/** Writing YAML costs more than rendering, and an object's top-level parts mostly equal those of the last overlay's. */
function yamlWriter(): (resource: ValueMap) => string {
  const last = new Map<string, { json: string; yaml: string }>();
  return (resource) =>
    Object.entries(resource)
      .map(([key, part]) => {
        const [place, json] = [
          `${resource.kind} ${stringAt(resource, ['metadata', 'name'])} ${key}`,
          JSON.stringify(part),
        ];
        const known = last.get(place);
        const yaml = known?.json === json ? known.yaml : formatBlock({ [key]: part });
        last.set(place, { json, yaml });
        return yaml;
      })
      .join('');
}

function* asYaml(installations: Iterable<RenderedInstallation>): Iterable<string> {
  const write = yamlWriter();
  for (const { kind, name, namespace, operatorVersion, resources } of installations) {
    const label = code(`${namespace ? `${namespace}/` : ''}${name}`);
    yield `# ${kind} ${label}, operator ${operatorVersion}${resources.length ? '' : ': not rendered'}\n`;
    yield resources.map((resource) => `---\n${write(resource)}`).join('');
  }
}

function* asJson(installations: Iterable<RenderedInstallation>): Iterable<string> {
  let opening = '[';
  for (const installation of installations) {
    yield `${opening}\n${indented(JSON.stringify(installation, null, 2), 2)}`;
    opening = ',';
  }
  yield opening === '[' ? '[]\n' : '\n]\n';
}

export const render: Command = {
  name: 'render',
  operand: '[DIR]',
  summary: 'Print what the operator would create',
  details: 'Credentials are redacted. A faulty resource is rendered as far as it can be; "check" reports the fault.',
  options: { format: { value: ['yaml', 'json'], help: 'How to print the objects' } },
  async run(args) {
    const { installations, incomplete } = renderAll(openProject(args.operand));
    for (const text of (args.text('format') === 'json' ? asJson : asYaml)(installations)) {
      // A large estate would otherwise pile up in memory behind a slow reader.
      if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    }
    for (const file of incomplete) process.stderr.write(`${code(file)} was not fully rendered. "check" says why.\n`);
    return 0;
  },
};
