import type { Manifest } from '../../model/build.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { listAt, mapAt, stringAt, type Value, valueAt } from '../../model/value.ts';
import { code, listed } from '../../model/wording.ts';
import { inSameNamespace, manifestsBeside } from '../facts/estate.ts';
import { amountOf, containersOf, formatAmount, totalRequest, type Workload, workloadsOf } from '../facts/workloads.ts';

const COMPUTE = /^(?:(requests|limits)\.)?(cpu|memory)$/;

/** Whether a LimitRange gives containers a value that they lack. Its limit also stands in for a request. */
function hasDefault(ranges: readonly Manifest[], section: string, resource: string): boolean {
  const keys = section === 'limits' ? ['default', 'max'] : ['default', 'max', 'defaultRequest', 'min'];
  return ranges
    .flatMap(({ node }) => listAt(node.value, ['spec', 'limits']))
    .some((item) => stringAt(item, ['type']) === 'Container' && keys.some((key) => valueAt(item, [key, resource])));
}

function quotaProblems({ node }: Manifest, workloads: readonly Workload[], ranges: readonly Manifest[]): Problem[] {
  const hard = Object.entries(mapAt(node.value, ['spec', 'hard']));
  const refusals: Problem[] = [];
  const excesses = hard.flatMap(([key, quantity]): Problem[] => {
    const [, section = 'requests', resource] = COMPUTE.exec(key) ?? [];
    if (!resource) return [];
    const at = { root: node, path: ['spec', 'hard', key] };
    const lacks = (container: Value): boolean =>
      [section, 'limits'].every((each) => valueAt(container, ['resources', each, resource]) === undefined);
    const refused = hasDefault(ranges, section, resource)
      ? []
      : workloads.filter((each) => containersOf(each).some(lacks));
    if (refused.length) {
      const message = `With this quota, every container must set ${code(`${section}.${resource}`)}, and some in ${listed(refused.map(({ name }) => code(name)))} do not. Their pods are never created. Add a LimitRange with defaults, as the spec does not reach every container.`;
      refusals.push({ at, message });
    }
    const wanted = totalRequest(
      workloads.filter(({ lasting }) => lasting),
      resource,
    );
    if (wanted <= (amountOf(quantity) ?? Infinity)) return [];
    const message = `The pods request ${formatAmount(wanted, resource)} together, which is more than this quota, so some are never created. Raise it, or lower the requests.`;
    return [{ at, message }];
  });
  // One LimitRange mends them all.
  return [...refusals.slice(0, 1), ...excesses];
}

function check(subject: Subject): Problem[] {
  const { installation, estate } = subject;
  const inNamespace = (kind: string): Manifest[] =>
    manifestsBeside(estate, installation, kind).filter((each) => inSameNamespace(each, installation.resource));
  return inNamespace('ResourceQuota')
    .filter(({ node }) => !['scopes', 'scopeSelector'].some((key) => valueAt(node.value, ['spec', key])))
    .flatMap((quota) => quotaProblems(quota, workloadsOf(subject), inNamespace('LimitRange')));
}

const object = (kind: string, spec: string): Record<string, string> => ({
  [`${kind.toLowerCase()}.yaml`]: `apiVersion: v1\nkind: ${kind}\nmetadata: {name: compute}\nspec: ${spec}\n`,
});

const quota = (hard: string): Record<string, string> => object('ResourceQuota', `{hard: {${hard}}}`);

const DEFAULTS = object('LimitRange', '{limits: [{type: Container, default: {memory: 2Gi}}]}');

export const quotaRefusesPods: Rule = {
  id: 'quota-refuses-pods',
  severity: 'warning',
  summary: "The namespace's ResourceQuota refuses some of the pods.",
  explanation:
    "Under a quota on CPU or memory, a pod is refused unless each of its containers sets that value. The operator sets no limits by default, and no field reaches the migration Job's container. It is a warning, as a LimitRange may come from elsewhere.",
  link: 'https://github.com/ansible/awx-operator/issues/1841',
  bad: [
    { spec: '', files: quota('limits.memory: 32Gi') },
    { spec: '', files: { ...quota('requests.memory: 512Mi'), ...DEFAULTS } },
  ],
  good: [{ spec: '', files: { ...quota('limits.memory: 32Gi'), ...DEFAULTS } }],
  check,
};
