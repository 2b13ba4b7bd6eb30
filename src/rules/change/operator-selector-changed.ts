import type { OperatorInstall } from '../../model/build.ts';
import type { Problem } from '../../model/problem.ts';
import { inRange } from '../../model/releases.ts';
import type { Rule } from '../../model/rule.ts';
import { mapAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { fluxRelease } from '../examples/helm.ts';
import { PINNED_IMAGE, withKustomization } from '../examples/parts.ts';
import { predecessorOf } from './predecessor.ts';

const SELECTOR = ['spec', 'selector', 'matchLabels'];

const OUTCOME = "A Deployment's selector cannot be edited, so applying this fails.";

function chartProblems({ chart: old }: OperatorInstall, { chart }: OperatorInstall): Problem[] {
  if (!old || !chart || old.version.text === chart.version.text) return [];
  if (!/^[\d.]+$/.test(old.version.text) || !inRange(old.version.text, { since: '0.28.0', before: '1.1.0' })) return [];
  const message = `Chart ${old.version.text} has its version in the selector of the operator's Deployment. ${OUTCOME} Delete that Deployment just before the upgrade; AWX keeps running.`;
  // No edit avoids it, so blocking would not help.
  return [{ at: chart.version.at, message, severity: 'warning' }];
}

function labelProblems(old: OperatorInstall, current: OperatorInstall): Problem[] {
  const { deployment } = current;
  // A remote base, a chart and a vendored copy are modelled in different detail, and are not compared with each other.
  if (!deployment || old.via !== current.via || old.deployment?.name !== deployment.name) return [];
  const [was = {}, is = {}] = [old.deployment, deployment].map(({ node }) => mapAt(node.value, SELECTOR));
  const label = Object.keys({ ...is, ...was }).find((key) => was[key] !== is[key]);
  if (label === undefined) return [];
  const at = label in is ? { root: deployment.node, path: [...SELECTOR, label] } : current.at;
  const message = `This changes the label ${code(label)} in the selector of the operator's Deployment. ${OUTCOME} Add labels with kustomize's \`labels\`, which leaves selectors alone, or delete that Deployment as this merges and waive this rule for the change.`;
  return [{ at, message }];
}

const PLAIN = withKustomization(PINNED_IMAGE);

export const operatorSelectorChanged: Rule = {
  id: 'operator-selector-changed',
  severity: 'error',
  summary: "The change edits the selector of the operator's own Deployment, which is immutable.",
  explanation:
    "kustomize's `commonLabels` also goes into selectors, so it cannot be added, edited or removed once the operator is deployed. Charts 0.28.0 to 1.0.0 put their own version there, which is a warning when you upgrade from one.",
  link: 'https://github.com/ansible/awx-operator/issues/1057',
  bad: [
    { ...withKustomization(`${PINNED_IMAGE}\ncommonLabels: {team: platform}`), before: PLAIN },
    { files: fluxRelease('0.30.0'), before: { files: fluxRelease('0.29.0') } },
  ],
  good: [{ ...withKustomization(`${PINNED_IMAGE}\nlabels:\n  - pairs: {team: platform}`), before: PLAIN }],
  check(subject) {
    const old = predecessorOf(subject)?.installation.operatorInstall;
    const current = subject.installation.operatorInstall;
    if (!old || !current || old.namespace !== current.namespace) return [];
    return [...chartProblems(old, current), ...labelProblems(old, current)];
  },
};
