import { describe, expect, test } from 'vitest';
import { awx, documents, installationsOf, object, operatorBase, placeOf } from '../build/support.ts';

const summary = ({ build, release }) => `${build.file} ${release.version} ${release.certainty}`;
const application = (name, cluster, source) =>
  object('argoproj.io/v1alpha1', 'Application', name, {
    spec: { destination: { ...cluster, namespace: 'awx' }, source },
  });
const chart = (targetRevision) => ({ chart: 'awx-operator', targetRevision });

describe('among several operators in one namespace', () => {
  test("the one that goes to the resource's cluster acts", () => {
    const files = {
      'one.yaml': application('one', { name: 'in-cluster' }, { path: 'instance' }),
      'two.yaml': application('two', { name: 'edge' }, { path: 'instance' }),
      'operators.yaml': documents(
        application('a', { server: 'https://kubernetes.default.svc' }, chart('2.10.0')),
        application('b', { name: 'edge' }, chart('2.12.2')),
      ),
      'instance/awx.yaml': awx(),
    };
    expect(installationsOf(files).map(summary)).toEqual(['one.yaml 2.10.0 pinned', 'two.yaml 2.12.2 pinned']);
  });

  test('the one in the parallel directory acts', () => {
    const files = {
      'operator/dev/kustomization.yaml': operatorBase('2.12.2'),
      'operator/prod/kustomization.yaml': operatorBase('2.10.0'),
      'instance/awx-prod.yaml': awx({}, 'awx'),
      'instance/other.yaml': awx({}, 'awx'),
    };
    expect(installationsOf(files).map(summary)).toEqual([
      'instance/awx-prod.yaml 2.10.0 pinned',
      'instance/other.yaml 2.12.2 assumed',
    ]);
  });
});

describe('a release that is only suggested', () => {
  test("a script beside a loose resource wins over another resource's operator", () => {
    const files = {
      'gitops/kustomization.yaml': operatorBase('2.10.0', 'awx', ['awx.yaml']),
      'gitops/awx.yaml': awx(),
      'offline/awx.yaml': awx({}, 'awx'),
      'offline/env.sh': 'VERSION="2.12.2"\nCHART="awx-operator"\n',
      'spare.yaml': awx({}, 'awx', 'spare'),
    };
    expect(installationsOf(files).map(summary)).toEqual([
      'gitops/kustomization.yaml 2.10.0 pinned',
      'offline/awx.yaml 2.12.2 assumed',
      'spare.yaml 2.10.0 pinned',
    ]);
  });

  test('a variable is followed to the file that sets it', () => {
    const [{ release }] = installationsOf({
      'main.tf': 'resource "helm_release" "x" {\n  chart = "awx-operator"\n  version = var.chart\n}\n',
      'variables.tf': 'variable "other" {\n  default = "1.0.0"\n}\nvariable "chart" {\n  default = "2.7.2"\n}\n',
      'awx.yaml': awx(),
    });
    expect([release.version, placeOf(release.at)]).toEqual(['2.7.2', 'variables.tf:5']);
  });

  test("a variable's default is assumed", () => {
    const files = { 'kustomization.yaml': operatorBase(`\${V:=2.10.0}`, 'awx', ['awx.yaml']), 'awx.yaml': awx() };
    expect(installationsOf(files).map(summary)).toEqual(['kustomization.yaml 2.10.0 assumed']);
  });
});
