import { manifestOf } from '../../model/build.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isForeignBulk, mayHoldManifests } from '../discovery/scan.ts';
import { operatorFor } from '../kinds.ts';
import { isObject, objectsIn } from '../manifests.ts';
import { RESOURCE_TEXT, VALUES_TEXT } from '../mentions.ts';
import { NOTHING, notChecked, type Output } from '../output.ts';
import { withPartialResources } from '../partial.ts';
import { baseName } from '../paths.ts';
import { syntaxFaults } from '../syntax.ts';

/** The objects of one file, as kubectl or Argo CD would read them. */
export function readPlain(workspace: Workspace, file: string): Output {
  const parsed = isForeignBulk(workspace, file) ? undefined : workspace.yaml(file, 'kubectl');
  if (!parsed) return NOTHING;
  const inputs = new Set([file]);
  // An Ansible role's variables may include a `kind` too.
  const objects = objectsIn(parsed.documents)
    .filter(isObject)
    .filter(({ entries }) => entries.has('apiVersion') || entries.has('metadata'));
  return { ...syntaxFaults(parsed, 'kubectl'), manifests: objects.map((node) => ({ ...manifestOf(node), inputs })) };
}

/** Kinds that hold our kinds' names in order to describe, patch or deploy them. */
const REFERS_TO_OURS =
  /^(?:CustomResourceDefinition|ClusterServiceVersion|Kustomization|Component|HelmRelease|HelmChart|Application(?:Set)?|AppProject|\w*Policy)$/;

/** A file that no build lists. If it shows a resource that is not an object of its own, that is a gap. */
export function buildLooseFile(workspace: Workspace, file: string): Output {
  const stored = workspace.source(file)?.text ?? '';
  const text = stored.replaceAll('\0', '').replace(/^\s*#.*/gm, '');
  const showsResource =
    (RESOURCE_TEXT.test(text) && /(?:awx|eda)\.ansible\.com\//.test(text) && /\bspec\b/.test(text)) ||
    VALUES_TEXT.test(text);
  // To YAML, ytt's directives are comments, and the values that they supply are empty.
  if (!mayHoldManifests(file) || /(?:^|: +)#@ /m.test(stored)) {
    return showsResource
      ? notChecked(file, 'it is a template or a program that produces a resource, and is not run')
      : NOTHING;
  }
  const output = readPlain(workspace, file);
  // A patch that is not in use was never meant to stand alone.
  if (output.manifests.some(operatorFor)) return /patch/i.test(baseName(file)) ? withPartialResources(output) : output;
  if (output.manifests.some(({ kind }) => REFERS_TO_OURS.test(kind))) return output;
  const isManifest = /^(?: {0,4}|- )"?apiVersion"?:/m.test(text) && /^(?: {0,4}|- )"?kind"?:/m.test(text);
  // A playbook or a workflow may mention the operator, and is for other tools to judge.
  if (output.gaps.length && (isManifest || stored.includes('\0'))) return output;
  const embedded = showsResource
    ? notChecked(file, 'it holds a resource within other data, not as a document of its own')
    : NOTHING;
  return { ...embedded, manifests: output.manifests };
}
