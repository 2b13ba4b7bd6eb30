// Where the operators and their parts are published.
import type { Operator } from './build.ts';

/** The names of the repositories, under `github.com/ansible`. */
export const PROJECTS: Readonly<Record<Operator, string>> = { awx: 'awx-operator', eda: 'eda-server-operator' };

export const operatorImage = (operator: Operator): string => `quay.io/ansible/${PROJECTS[operator]}`;

/** The sidecar of the operators' own pods: where their manifests look for it, and where it is today. */
export const OLD_SIDECAR = 'gcr.io/kubebuilder/kube-rbac-proxy';
export const NEW_SIDECAR = 'quay.io/brancz/kube-rbac-proxy';

export const CHART_REPOSITORY = 'https://ansible-community.github.io/awx-operator-helm/';
