import type { Pack, PolicyCase, PolicyDefinition } from '../model/policy.ts';
import { CONFIGURATION_FILE } from '../model/policy.ts';
import { inRange, operatorOfKind, RELEASES } from '../model/releases.ts';
import type { Example } from '../model/rule.ts';
import type { ValueMap } from '../model/value.ts';
import { exampleFiles } from '../rules/examples/repository.ts';
import { formatBlock, indented } from '../yaml/format.ts';

/** Where a policy lives: in a pack, or in a file of the repository. */
export type Host = Pack | 'repository';

const POLICY_FILE = '.github/policies/policy.yaml';

function newestIn({ releases = {} }: PolicyDefinition, kind: string): string | undefined {
  const matching = RELEASES[operatorOfKind(kind)].filter((release) => inRange(release, releases));
  return matching.findLast((release) => release !== 'main') ?? matching[0];
}

/** The files that switch the policy on. */
function setUp({ cluster }: PolicyCase, definition: PolicyDefinition, host: Host): Record<string, string> {
  const configuration = {
    ...(host === 'production' && { extends: host }),
    ...(host === 'repository' && { policies: [POLICY_FILE] }),
    ...(cluster && { clusters: [{ ...cluster }] }),
  };
  const withoutCases = { ...definition, fail: undefined, pass: undefined };
  return {
    ...(Object.keys(configuration).length > 0 && { [CONFIGURATION_FILE]: formatBlock(configuration) }),
    ...(host === 'repository' && { [POLICY_FILE]: formatBlock(withoutCases as unknown as ValueMap) }),
  };
}

/** The resource's own file, written out with more metadata. */
function withMetadata(example: Example, metadata: ValueMap): Record<string, string> {
  const [file = '', text = ''] = Object.entries(exampleFiles(example)).at(-1) ?? [];
  const name = metadata.name === undefined ? '$1' : '';
  return {
    [file]: text.replace(/(?<=^metadata:\n)(.*\n)/m, name + indented(formatBlock(metadata), 2).replaceAll('$', '$$$$')),
  };
}

/** A policy's case as a repository of its own. */
export function exampleOf(policyCase: PolicyCase, definition: PolicyDefinition, host: Host): Example {
  const kind = policyCase.kind ?? definition.kinds[0] ?? 'AWX';
  const release = policyCase.release ?? newestIn(definition, kind);
  const stateOf = ({ spec = {}, metadata, files, ...state }: PolicyCase): Example => {
    const example = {
      kind: state.kind ?? kind,
      release: state.release ?? release,
      spec: Object.keys(spec).length ? formatBlock(spec) : '',
    };
    return {
      ...example,
      files: { ...(metadata && withMetadata(example, metadata)), ...files, ...setUp(policyCase, definition, host) },
    };
  };
  return { ...stateOf(policyCase), before: policyCase.before && stateOf(policyCase.before) };
}
