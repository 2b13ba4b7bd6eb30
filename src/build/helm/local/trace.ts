import { append } from '../../../model/groups.ts';
import {
  type Entry,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Origin,
  type Source,
  scalarNode,
} from '../../../model/node.ts';
import { isList, isMap, type Path, type Value } from '../../../model/value.ts';
import { columnOf } from '../../../yaml/lines.ts';
import { parseEmbedded } from '../../../yaml/parse.ts';
import { embeddedSource, inFile } from '../../../yaml/source.ts';
import { baseName } from '../../paths.ts';
import { mapText, outlineTemplate, type TemplateOutline } from '../template-text.ts';
import type { Scope } from './scopes.ts';

/** One place in the values. */
interface Candidate extends Entry {
  readonly path: Path;
}

/** What the template shows of the place where a value was written. */
interface Place {
  /** The same place in the template's outline, if it has one. */
  readonly outline: Node | undefined;
  /** The template's text for the nearest entry that the outline has. */
  readonly text: string;
  /** The key of that entry. */
  readonly origin: Origin;
}

/** Equal for equal values. A template may quote a number or unquote a string, and Helm sorts keys. */
function fingerprint(value: Value | undefined): string {
  if (isList(value)) return `[${value.map(fingerprint).join()}]`;
  if (!isMap(value)) return JSON.stringify(String(value).trim());
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${key}:${fingerprint(value[key])}`)
    .join()}}`;
}

/** How many of the path's last keys the text names in a row, as `.web.replicas` does two. */
function mentioned(path: Path, text: string): number {
  const keys = path.filter((step) => typeof step === 'string');
  const names = (count: number): boolean => text.includes(`.${keys.slice(-count).join('.')}`);
  let count = text.includes(`"${keys.at(-1)}"`) ? 1 : 0;
  while (count < keys.length && names(count + 1)) count += 1;
  return count;
}

const hasAction = (node: Node): boolean => typeof node.value === 'string' && node.value.includes('{{');

/** The outline that agrees with most of the output's literals, and contradicts none. */
function bestFit(outlines: readonly Node[], output: Node): Node | undefined {
  const fit = (outline: Node, node: Node | undefined, depth: number): number => {
    if (!node || outline.value === null || hasAction(outline)) return 0;
    if (outline.type !== 'map' || node.type !== 'map') {
      return outline.type !== 'scalar' ? 0 : outline.value === node.value ? 1 : -0.75;
    }
    const parts = depth
      ? Array.from(outline.entries, ([name, entry]) => fit(entry.node, node.entries.get(name)?.node, depth - 1))
      : [];
    return parts.reduce((sum, part) => sum + part, 0);
  };
  const scores = outlines.map((outline) => fit(outline, output, 2));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return outlines[scores.indexOf(best)];
}

/**
 * Helm's output has no origins, so they are worked out afterwards. What the template spells out is blamed on the
 * template. A value equal to one that the template names at that place is blamed on the values, and the rest on the
 * nearest line of the template.
 */
export class Tracer {
  private readonly byValue = new Map<string, Candidate[]>();
  private readonly confidential: Node[] = [];
  private readonly outline: TemplateOutline;
  /** The template with the named templates that it may include. */
  private readonly context: string;

  constructor(
    private readonly template: Source,
    { chart, values }: Scope,
  ) {
    const helpers = chart.templates.filter(({ file }) => baseName(file).startsWith('_'));
    this.context = [template, ...helpers].map(({ text }) => text).join('\n');
    this.outline = outlineTemplate(template, (action) => action);
    if (values) this.index(values, []);
  }

  trace(document: Node): Node {
    const outline = bestFit(this.outline.documents, document);
    const { text } = this.template;
    const start = outline?.origin.start ?? Math.max(0, text.search(/^kind:/m));
    return this.visit(document, [], { outline, text, origin: { source: this.template, start, end: start + 1 } }).node;
  }

  private index(parent: Node, above: Path): void {
    const children: [string | number, Entry][] =
      parent.type === 'map'
        ? [...parent.entries]
        : parent.type === 'list'
          ? parent.items.map((node, index) => [index, { key: node.origin, node }])
          : [];
    for (const [step, entry] of children) {
      const { node } = entry;
      const path = [...above, step];
      append(this.byValue, fingerprint(node.value), { ...entry, path });
      if (node.origin.source.confidential && node.type === 'scalar' && String(node.value).length > 3)
        this.confidential.push(node);
      this.index(node, path);
    }
  }

  /** The one place in the values that best explains an output. */
  private candidateFor(output: Node, path: Path, { outline, text }: Place): Candidate | undefined {
    const isTelling = output.type !== 'scalar' && Object.keys(output.value).length > 0;
    // `.`, `$x` and `include` take their value from further up or from another file.
    const isIndirect = /\{\{[^{}]*(?:\s\.[\s}]|\$\w+[\s}|]|include )/.test(text);
    const score = (candidate: Candidate): number => {
      const sameKey = !outline && candidate.path.at(-1) === path.at(-1);
      const named = sameKey ? candidate.path.slice(0, -1) : candidate.path;
      const evidence =
        8 * Math.max(mentioned(candidate.path, text), mentioned(named, text)) +
        (sameKey || isIndirect || isTelling ? mentioned(named, this.context) : 0) +
        (isTelling ? 1 : 0);
      const sameItem = candidate.path.findLast(Number.isInteger) === path.findLast(Number.isInteger);
      return evidence && evidence + (sameItem ? 0.5 : 0) + (sameKey ? 0.25 : 0);
    };
    const ranked = (this.byValue.get(fingerprint(output.value)) ?? []).map((each) => ({ each, score: score(each) }));
    const [first, second] = ranked.sort((a, b) => b.score - a.score);
    return first?.score && first.score !== second?.score ? first.each : undefined;
  }

  /** Many fields of the resources are strings of YAML, which charts fill with `toYaml`. */
  private serialized(output: Node, path: Path, place: Place): Candidate | undefined {
    const holdsYaml = output.type === 'scalar' && String(output.value).includes(': ') && place.text.includes('toYaml');
    const inner = holdsYaml ? parseEmbedded(output, 'kubectl').documents[0] : undefined;
    return inner && this.candidateFor(inner, path, place);
  }

  /** An Application's `helm.values` is text. It is traced as the map that it holds, which Helm values may also be. */
  private heldValues(output: Node, path: Path, place: Place): Node | undefined {
    if (output.type !== 'scalar' || path.at(-1) !== 'values' || path.at(-2) !== 'helm') return undefined;
    const { documents, duplicates } = parseEmbedded(output, 'kubectl');
    const [values] = documents;
    if (values?.type !== 'map' || documents.length > 1 || duplicates.length) return undefined;
    const { value: text, origin } = place.outline ?? {};
    const written =
      origin && outlineTemplate(embeddedSource(String(text ?? ''), origin), (action) => action).documents[0];
    const outline = written && mapText(written, scalarNode, inFile);
    return this.visit(values, path, { ...place, outline }).node;
  }

  private visit(output: Node, path: Path, place: Place): { node: Node; key?: Origin } {
    const held = this.heldValues(output, path, place);
    if (held) return { node: held };
    const { outline, origin } = place;
    const isSpelledOut = outline?.type === output.type && (output.type !== 'scalar' || outline.value === output.value);
    const candidate = isSpelledOut
      ? undefined
      : (this.candidateFor(output, path, place) ?? this.serialized(output, path, place));
    if (candidate) return { node: withOriginsOf(candidate.node, output), key: candidate.key };
    if (output.type === 'scalar') {
      const secret = this.confidential.find(({ value }) => String(output.value).includes(String(value)));
      const isInTemplate = isSpelledOut || typeof outline?.value === 'string';
      return {
        node: scalarNode(
          output.value,
          (!isSpelledOut && secret?.origin) || (isInTemplate && outline?.origin) || origin,
        ),
      };
    }
    const whole = isSpelledOut ? outline.origin : origin;
    return {
      node:
        output.type === 'list'
          ? listNode(this.items(output.items, path, place), whole)
          : mapNode(this.entries(output, path, place), whole),
    };
  }

  private items(items: readonly Node[], path: Path, place: Place): Node[] {
    const outlines = place.outline?.type === 'list' ? place.outline.items : [];
    return items.map((item, index) => {
      const sameCount = outlines.length === items.length && bestFit(outlines.slice(index, index + 1), item);
      return this.visit(item, [...path, index], { ...place, outline: sameCount || bestFit(outlines, item) }).node;
    });
  }

  private entries(output: MapNode, path: Path, place: Place): Map<string, Entry> {
    const outlines = place.outline?.type === 'map' ? place.outline.entries : new Map<string, Entry>();
    return new Map(
      Array.from(output.entries, ([name, entry]) => {
        const written = this.branchOf(outlines.get(name), entry.node);
        const inner = written
          ? { outline: written.node, text: this.textOf(written.key), origin: written.key }
          : { ...place, outline: undefined };
        const { node, key } = this.visit(entry.node, [...path, name], inner);
        return [name, { node, key: written?.key ?? key ?? place.origin }];
      }),
    );
  }

  /** Of the entries with one key, the one that gave the output. */
  private branchOf(last: Entry | undefined, output: Node): Entry | undefined {
    const branches: Entry[] = [];
    for (let each = last; each; each = this.outline.earlier.get(each.key.start)) branches.unshift(each);
    const best =
      branches.length > 1
        ? bestFit(
            branches.map(({ node }) => node),
            output,
          )
        : undefined;
    return branches.find(({ node }) => node === best) ?? last;
  }

  /** From a key to the next line of YAML that is not indented below it. */
  private textOf({ start }: Origin): string {
    const { text } = this.template;
    const column = columnOf(text, start);
    const next = new RegExp(`\\n {0,${column}}[\\w"']`, 'g');
    next.lastIndex = start;
    return text.slice(start, next.exec(text)?.index);
  }
}

/** `output`, with the origins of a node of the same shape. */
function withOriginsOf(written: Node, output: Node): Node {
  if (written.type === 'list' && output.type === 'list') {
    return listNode(
      output.items.map((item, index) => withOriginsOf(written.items[index] ?? written, item)),
      written.origin,
    );
  }
  if (written.type !== 'map' || output.type !== 'map') return { ...output, origin: written.origin };
  const entries = Array.from(
    written.entries,
    ([name, { key, node }]) =>
      [name, { key, node: withOriginsOf(node, output.entries.get(name)?.node ?? node) }] as const,
  );
  return mapNode(new Map(entries), written.origin);
}
