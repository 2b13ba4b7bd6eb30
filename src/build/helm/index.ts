export { renderArgoSource } from './tools/argocd.ts';
export { renderFluxRelease } from './tools/flux.ts';
export { renderK3sChart } from './tools/k3s.ts';
export { renderHelmCharts } from './tools/kustomize.ts';
export { findHelmBuilds, isChartFile } from './unlisted.ts';
