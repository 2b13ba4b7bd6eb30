import { manifestOf, type Operator, type OperatorInstall } from '../../model/build.ts';
import type { Ref } from '../../model/ref.ts';
import { originIn, textIn } from '../../model/ref.ts';
import { NOTHING, type Output } from '../output.ts';
import { fromRoot } from '../paths.ts';
import { operatorDeployment } from './deployment.ts';
import { knownVersion } from './versions.ts';

/** A path in one of the operators' repositories, or in a fork or mirror that keeps the name. */
export interface OperatorLocation {
  readonly operator: Operator;
  readonly path: string;
  readonly ref: string | undefined;
}

export function isRemote(location: string): boolean {
  return /^(?:[a-z+]+:\/\/|git::|[\w.-]+@[\w.-]+[:/]|github\.com[/:])/i.test(location);
}

export function operatorLocation(url: string): OperatorLocation | undefined {
  const match = /^([^?]*?)[/:](?:(awx)|eda-server)-operator(?:\.git)?(?:\/+([^?]*))?(?:\?(.*))?$/is.exec(url);
  if (!match) return undefined;
  const [, host = '', awx, rest = '', query = ''] = match;
  const operator = awx ? 'awx' : 'eda';
  const file = /^(?:(?:-\/)?(raw|blob|tree|releases\/download)\/)?(?:refs\/(?:tags|heads)\/)?([^/]+)\/(.+)$/.exec(rest);
  if (file && (file[1] || host.includes('raw.'))) return { operator, path: file[3] ?? '', ref: file[2] };
  const asset = /^releases\/latest\/download\/(.*)/s.exec(rest)?.[1];
  if (asset !== undefined) return { operator, path: asset, ref: 'latest' };
  return { operator, path: rest.replace(/\/+$/, ''), ref: /(?:^|&)(?:ref|version)=([^&]+)/.exec(query)?.[1] };
}

/** What a path of the operator's repository installs. Roles and the like give undefined. */
export function remoteInstall({ operator, path, ref }: OperatorLocation, at: Ref): OperatorInstall | undefined {
  const text = ref ?? (operator === 'awx' ? 'devel' : 'main');
  const install: OperatorInstall = { operator, via: 'kustomize', at, namespace: undefined };
  const crds = { text, at };
  if (/^(?:config\/crd|deploy\/crds)\b/.test(path)) return { ...install, crds };
  const released = path === 'operator.yaml';
  const shape =
    released || /^config\/(?:default|manifests|testing)$/.test(path)
      ? 'default'
      : /^config\/manager(?:\/manager\.yaml)?$/.test(path)
        ? 'manager'
        : path === 'deploy/awx-operator.yaml' && 'single-file';
  if (!shape) return undefined;
  const origin = originIn(at);
  const deployment = manifestOf(operatorDeployment(operator, knownVersion(operator, text).release, shape, origin));
  return {
    ...install,
    namespace: deployment.namespace,
    deployment,
    ...(shape !== 'manager' && { crds }),
    // These manifests are generated for each release, with its own image tag.
    ...((released || shape === 'single-file') && { image: crds }),
  };
}

/** What a Flux or Argo CD source installs when it points straight at an operator's repository. */
export function operatorRepository(url: Ref, path: Ref, revision: Ref | undefined): Output | undefined {
  const operator = operatorLocation(textIn(url) ?? '')?.operator;
  const ref = revision && textIn(revision);
  const location = operator && {
    operator,
    path: fromRoot(textIn(path) ?? '') ?? '',
    ref: ref === 'HEAD' ? undefined : ref,
  };
  const install = location && remoteInstall(location, ref && revision ? revision : url);
  return install && { ...NOTHING, operators: [install] };
}
