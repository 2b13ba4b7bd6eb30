import { code } from '../model/wording.ts';
import { ANNOTATION_KEY, DNS_LABEL, type Format, LABEL_VALUE, oneOf, QUALIFIED_NAME } from './names.ts';
import type { Section } from './section.ts';

const MAX_ANNOTATION_BYTES = 256 * 1024;
const SELECTOR_OPERATOR = oneOf('In', 'NotIn', 'Exists', 'DoesNotExist');

export function checkLabels(labels: Section): void {
  labels.matchEntries(QUALIFIED_NAME, LABEL_VALUE);
}

function checkAnnotations(annotations: Section): void {
  annotations.matchEntries(ANNOTATION_KEY);
  const size = annotations.keys().reduce((sum, key) => sum + key.length + Buffer.byteLength(annotations.text(key)), 0);
  if (size > MAX_ANNOTATION_BYTES) annotations.report('refused', undefined, 'the annotations exceed 256 KiB in all');
}

export function checkLabelsAndAnnotations(metadata: Section): void {
  metadata.ifSet('labels', checkLabels);
  metadata.ifSet('annotations', checkAnnotations);
}

export function checkMetadata(metadata: Section, name: Format): void {
  if (metadata.text('name') || !metadata.text('generateName')) metadata.match('name', name);
  metadata.matchUnlessEmpty('namespace', DNS_LABEL);
  metadata.matchItems('finalizers', QUALIFIED_NAME);
  metadata.each('ownerReferences', (owner) => owner.require('apiVersion', 'kind', 'name', 'uid'));
  checkLabelsAndAnnotations(metadata);
}

/** One of `matchExpressions`, in a label selector or a node selector. */
export function checkRequirement(requirement: Section, operators: Format, checksValues = true): void {
  const operator = requirement.text('operator');
  const count = requirement.list('values').length;
  requirement.match('key', QUALIFIED_NAME);
  requirement.match('operator', operators);
  if (checksValues) requirement.matchItems('values', LABEL_VALUE);
  if (operators.flaw(operator)) return;
  const reason = `when \`operator\` is ${code(operator)}`;
  if (operator === 'Gt' || operator === 'Lt') {
    if (count !== 1) requirement.refuse('values', `hold exactly one value ${reason}`);
  } else if (operator.endsWith('In')) {
    if (!count) requirement.refuse('values', `hold at least one value ${reason}`);
  } else if (count) requirement.refuse('values', `be empty ${reason}`);
}

export function checkSelector(selector: Section): void {
  selector.ifSet('matchLabels', checkLabels);
  selector.each('matchExpressions', (requirement) => checkRequirement(requirement, SELECTOR_OPERATOR));
}
