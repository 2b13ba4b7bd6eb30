import type { MapNode, Node, Origin, Source } from '../../model/node.ts';
import { isPlaceholder, UNKNOWN } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import { below, fileOf, nodeOf, rootOf, textIn } from '../../model/ref.ts';
import { code } from '../../model/wording.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Dialect } from '../../yaml/dialect.ts';
import { type ParsedYaml, parseEmbedded } from '../../yaml/parse.ts';
import { originOf } from '../../yaml/resolve.ts';
import { isIgnored } from '../ignored.ts';
import { OUR_API } from '../mentions.ts';
import { combine, NOTHING, notChecked, type Output } from '../output.ts';
import { withPartialResources } from '../partial.ts';
import { within } from '../paths.ts';
import { syntaxFaults } from '../syntax.ts';
import type { HelmRelease, LocalChart, RemoteChart } from './release.ts';
import { renderRelease } from './render.ts';
import { outlineTemplate } from './template-text.ts';
import { mergeValues, settingNode, setValue } from './values.ts';

/** Gathers one release's values, lowest precedence first, and notes those that cannot be read. */
export class ValueLayers {
  values: MapNode | undefined;
  partial = false;
  private readonly faults: Output[] = [];
  /** Values that could not be read hold a resource, so their faults count whatever the chart is. */
  private hidesResource = false;

  constructor(private readonly workspace: Workspace) {}

  add(node: Node | undefined): void {
    if (node?.type !== 'scalar' || typeof node.value !== 'string') this.values = mergeValues(this.values, node);
    else this.addParsed(parseEmbedded(node, 'kubectl'));
  }

  addParsed(parsed: ParsedYaml): void {
    if (parsed.error) this.skip(parsed.source);
    this.faults.push(syntaxFaults(parsed, 'kubectl'));
    for (const document of parsed.documents) {
      if (isPlaceholder(document.value))
        this.addUnreadable(rootOf(document), 'its Helm values are encrypted or filled in later');
      this.values = mergeValues(this.values, document);
    }
  }

  /** `at` names the file. The real tool stops if it is missing. */
  addFile(directory: string, name: string, at: Ref, dialect: Dialect = 'kubectl'): void {
    if (/^[\w+-]+:\/\//.test(name) || isPlaceholder(name) || name.includes('{{')) {
      this.addUnreadable(at, `the values file ${code(name)} is remote, encrypted or chosen at deployment`);
      return;
    }
    const path = within(directory, name);
    const parsed = path === undefined ? undefined : this.workspace.yaml(path, dialect);
    if (parsed) this.addParsed(parsed);
    else {
      const isMistake = path === undefined || !isIgnored(this.workspace, path, '.gitignore');
      this.addUnreadable(at, `the values file ${code(name)} is not in the repository`, isMistake);
    }
  }

  addUnreadable(at: Ref, reason: string, stopsTheTool = false): void {
    this.partial = true;
    this.faults.push({ ...NOTHING, gaps: [{ file: fileOf(at), reason, ...(stopsTheTool && { failsAt: at }) }] });
  }

  /** Values that a tool expands as a Go template first. What the template fills in is unknown. */
  addTemplate(source: Source): void {
    const { documents, faithful } = outlineTemplate(source, () => UNKNOWN);
    if (faithful) for (const document of documents) this.add(document);
    else {
      this.skip(source);
      this.faults.push(notChecked(source.file, 'its Helm values are a template with logic'));
    }
  }

  private skip({ text }: Source): void {
    this.partial = true;
    this.hidesResource ||= OUR_API.test(text);
  }

  set(name: string, node: Node, key: Origin): void {
    this.values = setValue(this.values, name, node, key);
  }

  /** An item with the `name` and the `value` of a `--set`. */
  setItem(item: Ref, whenAbsent: string, asString: boolean): void {
    const key = originOf(below(item, 'name'));
    const value = nodeOf(item, 'value');
    this.set(
      textIn(item, 'name') ?? '',
      settingNode(String(value?.value ?? whenAbsent), value?.origin ?? key, asString),
      key,
    );
  }

  /** Empty for a chart that has nothing to do with AWX or EDA, whatever is wrong with its values. */
  render(chart: RemoteChart | LocalChart, release: Omit<HelmRelease, 'values' | 'partial'>): Output {
    const output = renderRelease(this.workspace, chart, { ...release, values: this.values, partial: this.partial });
    if (!output && !this.hidesResource) return NOTHING;
    const whole = combine([output ?? NOTHING, ...this.faults]);
    return this.faults.some(({ gaps }) => gaps.length) ? withPartialResources(whole) : whole;
  }
}
