import { type Node, scalarNode } from '../../model/node.ts';
import { itemsIn, nodeOf, rootOf, textIn } from '../../model/ref.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { directoryOf, fromRoot } from '../paths.ts';
import { fillIn, GENERATED, type Parameters } from './template.ts';

const PARAMETER = /\{\{\s*\.?([\w.-]+)\s*\}\}/g;
/** Stands for the parameter that is sought. No path has it. */
const SOUGHT = '\0';

/** The template's paths and values files, from the root of the repository. */
function pathsOf(template: Node): string[] {
  const root = rootOf(template);
  const sources = [{ root: template, path: ['spec', 'source'] }, ...itemsIn(root, 'spec', 'sources')];
  return sources.flatMap((source) => {
    const directory = textIn(source, 'path') ?? '';
    const files = itemsIn(source, 'helm', 'valueFiles').map((at) => {
      const name = textIn(at) ?? '';
      return /^[$/]/.test(name) ? name.replace(/^\$[\w-]+/, '') : `${directory}/${name}`;
    });
    return [directory, ...files].flatMap((path) => fromRoot(path) ?? []);
  });
}

/** The texts that, in the place of `SOUGHT`, make the pattern a file or a directory of the tree. */
function completions(workspace: Workspace, pattern: string): string[] {
  const [before = '', after = '', ...more] = pattern.split(SOUGHT);
  if (!pattern.includes(SOUGHT) || more.length || pattern.includes(GENERATED)) return [];
  const found = workspace.filesUnder(directoryOf(before)).flatMap((file) => {
    const end = `${file}/`.indexOf(`${after}/`, before.length);
    const text = file.slice(before.length, end);
    const isWhole = after !== '' || end < file.length;
    return file.startsWith(before) && end > before.length && isWhole && !text.includes('/') ? [text] : [];
  });
  return [...new Set(found)];
}

/**
 * Only Argo CD knows its clusters. But where their name or a label chooses a directory or a values file, those that
 * the repository has show which clusters there are.
 */
export function forEachCluster(workspace: Workspace, template: Node, parameters: Parameters): Parameters[] {
  const sources = JSON.stringify(['source', 'sources'].map((key) => nodeOf(rootOf(template), 'spec', key)?.value));
  for (const [, name = ''] of sources.matchAll(PARAMETER)) {
    if (parameters.has(name)) continue;
    const given = (text: string): Parameters => new Map([...parameters, [name, scalarNode(text, template.origin)]]);
    const texts = new Set(pathsOf(fillIn(template, given(SOUGHT))).flatMap((path) => completions(workspace, path)));
    if (texts.size) return [...texts].map(given);
  }
  return [parameters];
}
