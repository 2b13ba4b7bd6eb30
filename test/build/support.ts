import { stringify } from 'yaml';
import { findBuilds } from '../../src/build/index.ts';
import { findInstallations } from '../../src/install/index.ts';
import { memoryTree } from '../../src/tree/memory.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { originOf } from '../../src/yaml/resolve.ts';
import { locationOf } from '../../src/yaml/source.ts';

/** A file is text, one document, or `documents(...)`. */
export const asTexts = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' ? content : stringify(content, { aliasDuplicateObjects: false }),
    ]),
  );

export const documents = (...objects) => objects.map((object) => stringify(object)).join('---\n');

export const buildsIn = (workspace, { excludes = () => false, also = [] } = {}) =>
  findBuilds(workspace, { excludes, also: new Set(also) });

export const buildsOf = (files, options?) => buildsIn(new Workspace(memoryTree(asTexts(files))), options);

export const installationsOf = (files, operators = {}) => findInstallations(buildsOf(files), operators);

export const gapsOf = (files) => buildsOf(files).flatMap((build) => build.gaps);

export const specOf = (installation) => installation.resource.node.value.spec;

/** `file:line` of a Ref. */
export function placeOf(ref) {
  const { file, line } = locationOf(originOf(ref));
  return `${file}:${line}`;
}

export const object = (apiVersion, kind, name, rest = {}, namespace?) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});

export const awx = (spec = {}, namespace?, name = 'awx') =>
  object('awx.ansible.com/v1beta1', 'AWX', name, { spec }, namespace);

export const secret = (name, stringData, namespace?) => object('v1', 'Secret', name, { stringData }, namespace);

export const operatorBase = (version, namespace = 'awx', resources = []) => ({
  namespace,
  resources: [`github.com/ansible/awx-operator/config/default?ref=${version}`, ...resources],
  images: [{ name: 'quay.io/ansible/awx-operator', newTag: version }],
});
