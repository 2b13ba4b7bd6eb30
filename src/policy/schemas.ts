import type { ValueMap } from '../model/value.ts';

// JSON Schemas for the two formats that users write. Editors show the descriptions, and an error quotes the `title`
// of a pattern that does not match. Unknown keys are refused, so that a later release is free to add keys.

const DRAFT = 'http://json-schema.org/draft-07/schema#';
const SEVERITIES = ['notice', 'warning', 'error'];
/** Listed here, as a generator reads this file before the catalogue can be imported. */
const KINDS = ['AWX', 'AWXBackup', 'AWXRestore', 'AWXMeshIngress', 'EDA', 'EDABackup', 'EDARestore'];

const text = (description: string): ValueMap => ({ type: 'string', pattern: '\\S', title: 'some text', description });
const shaped = (pattern: string, title: string, description: string): ValueMap => ({
  type: 'string',
  pattern,
  title,
  description,
});
const choice = (values: readonly string[], description: string): ValueMap => ({ enum: values, description });
const flag = (description: string): ValueMap => ({ type: 'boolean', description });
const list = (items: ValueMap, description: string): ValueMap => ({ type: 'array', items, description });
const filled = (schema: ValueMap): ValueMap => ({ ...schema, minItems: 1 });
const record = (properties: ValueMap, required: readonly string[] = []): ValueMap => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const globs = (description: string): ValueMap => list(text('A glob, from the root of the repository.'), description);
const release = (description: string): ValueMap =>
  shaped('^(\\d+\\.\\d+\\.\\d+|main)$', 'a release such as `2.19.1`, or `main`', description);
const version = (description: string): ValueMap => ({
  ...shaped('^v?\\d+(\\.\\d+)*([-+].*)?$', 'a version such as `1.28`', description),
  type: ['string', 'number'],
});

const CLUSTER = {
  platform: text('Such as kubernetes, k3s, minikube, openshift or eks.'),
  platformVersion: version("The platform's own version."),
  kubernetes: version('The Kubernetes version.'),
  addons: list(text('Such as kubevirt or ingress-nginx.'), 'What else runs on the cluster.'),
  autoscales: flag('Nodes are added on demand, so a pod that fits no listed node does not block.'),
  network: shaped(
    '^\\d{1,3}(\\.\\d{1,3}){3}/([12]?\\d|3[0-2])$',
    'an IPv4 block such as `10.0.0.0/24`',
    'The network of the nodes.',
  ),
  facts: text("A file with kubeinit's Ansible facts, or the output of `kubectl get ... -o json`."),
};

export const CONFIGURATION_SCHEMA: ValueMap = {
  $schema: DRAFT,
  title: 'awx-policy-bot configuration',
  ...record({
    extends: choice(['recommended', 'production'], 'The pack of rules to start from. Default: recommended.'),
    exclude: globs('Files that are not reviewed.'),
    operators: record({
      awx: release('The AWX operator release, where the repository does not show it.'),
      eda: release('The EDA operator release, where the repository does not show it.'),
    }),
    rules: {
      type: 'object',
      additionalProperties: choice(['off', ...SEVERITIES], "The rule's severity."),
      description: 'Severities by rule id.',
    },
    policies: globs("Files that hold the repository's own policies."),
    waivers: list(
      record(
        {
          rule: text('The id of the rule.'),
          paths: filled(globs('Where the waiver applies. Default: everywhere.')),
          reason: text('Why the finding is accepted.'),
          expires: shaped('^\\d{4}-\\d\\d-\\d\\d$', 'a date such as `2027-06-30`', 'The last day on which it applies.'),
        },
        ['rule', 'reason'],
      ),
      'Findings that are accepted.',
    ),
    clusters: list(
      record({ paths: filled(globs('The files that deploy to this cluster. Default: everything.')), ...CLUSTER }),
      'What is known of the clusters.',
    ),
  }),
};

const STATE = {
  kind: choice(KINDS, "Default: the policy's first kind."),
  release: release("Default: the newest release in the policy's range."),
  metadata: { type: 'object', description: "The resource's name, labels and annotations." },
  spec: { type: 'object', description: "The resource's spec." },
  files: { type: 'object', additionalProperties: { type: 'string' }, description: 'More files, by path.' },
};

const cases = (description: string): ValueMap =>
  list(
    record({ name: text('What the case shows.'), ...STATE, cluster: record(CLUSTER), before: record(STATE) }),
    description,
  );

export const POLICY_SCHEMA: ValueMap = {
  $schema: DRAFT,
  title: 'awx-policy-bot policy',
  ...record(
    {
      id: shaped('^[a-z][a-z0-9-]{0,63}$', 'lower-case letters, digits and dashes', 'The name of the rule.'),
      severity: choice(SEVERITIES, 'An error blocks the merge.'),
      summary: text('One line for the list of rules.'),
      explanation: text('What goes wrong, and what to do.'),
      link: shaped('^https?://[^\\s<>()`]+$', 'a URL', 'Where to read more.'),
      kinds: filled(list(choice(KINDS, 'A kind of resource.'), 'The resources that the policy judges.')),
      releases: record({
        since: release('The first operator release to which it applies.'),
        before: release('The first operator release to which it no longer applies.'),
      }),
      platforms: filled(
        list(
          shaped('^[a-z0-9-]+$', 'a name in lower case', 'Such as openshift.'),
          'The platforms on which it applies. Default: all.',
        ),
      ),
      path: {
        ...filled(list(text('A path.'), 'The path to blame, such as spec.no_log. With several, each is judged.')),
        type: ['string', 'array'],
      },
      onlyIfSet: flag('Judge a path only if the resource sets it.'),
      when: text('A CEL condition. The policy reports when it is true.'),
      message: text('What will happen, why, and what to change. `{{ }}` holds a CEL expression.'),
      fix: record(
        {
          title: text('A short imperative.'),
          set: { type: 'object', description: 'Values by path. `.` is the path being judged.' },
          remove: list(text('A path. `.` is the path being judged.'), 'What to remove.'),
          upgrade: release('The operator release to pin.'),
        },
        ['title'],
      ),
      fail: cases('Cases that the policy must report.'),
      pass: cases('Cases that the policy must not report.'),
    },
    ['id', 'severity', 'kinds', 'path', 'message'],
  ),
};
