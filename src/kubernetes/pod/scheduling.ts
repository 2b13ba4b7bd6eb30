import { code } from '../../model/wording.ts';
import { checkLabels, checkRequirement, checkSelector } from '../metadata.ts';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, oneOf, QUALIFIED_NAME } from '../names.ts';
import { repairTaint } from '../repairs.ts';
import { findClashes, type Section } from '../section.ts';
import type { Details } from '../violation.ts';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';
const NODE_OPERATOR = oneOf('In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt');
const NODE_FIELD = oneOf('metadata.name');
const NODE_FIELD_OPERATOR = oneOf('In', 'NotIn');
const TOLERATION_OPERATOR = oneOf('Equal', 'Exists');
const EFFECT = oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute');
const WHEN_UNSATISFIABLE = oneOf('DoNotSchedule', 'ScheduleAnyway');
const INCLUSION = oneOf('Honor', 'Ignore');

/** For a whole taint written as the key. */
function taintRepair(toleration: Section): Details | undefined {
  const [parts] = toleration.has('value') ? [] : repairTaint(toleration.text('key'));
  if (!parts) return undefined;
  const edits = Object.entries(parts).map(
    ([key, value]) => ({ op: 'set', path: toleration.path(key), value }) as const,
  );
  return { repairs: [{ title: 'Give each part of the taint its own field', edits }] };
}

export function checkToleration(toleration: Section): void {
  const operator = toleration.text('operator') || 'Equal';
  const effect = toleration.text('effect');
  if (toleration.text('key')) toleration.match('key', QUALIFIED_NAME, taintRepair(toleration));
  toleration.matchUnlessEmpty('operator', TOLERATION_OPERATOR);
  toleration.matchUnlessEmpty('effect', EFFECT);
  if (operator === 'Equal') {
    toleration.match('value', LABEL_VALUE);
    if (!toleration.text('key')) {
      toleration.refuse('key', 'be set unless `operator` is `Exists`', { related: [toleration.path('operator')] });
    }
  } else if (operator === 'Exists' && toleration.text('value')) {
    toleration.refuse('value', 'be empty when `operator` is `Exists`', {
      repairs: [
        { ...toleration.replacement('operator', 'Equal'), title: 'Change `operator` to `Equal`' },
        toleration.removal('value'),
      ],
    });
  }
  if (toleration.has('tolerationSeconds') && effect !== 'NoExecute' && !(effect && EFFECT.flaw(effect))) {
    toleration.refuse('tolerationSeconds', 'be absent unless `effect` is `NoExecute`', {
      related: [toleration.path('effect')],
      repairs: effect ? [toleration.removal('tolerationSeconds')] : [],
    });
  }
}

function checkNodeTerm(term: Section, isRequired: boolean): void {
  term.each('matchExpressions', (requirement) => checkRequirement(requirement, NODE_OPERATOR, isRequired));
  term.each('matchFields', (requirement) => {
    requirement.match('key', NODE_FIELD);
    requirement.match('operator', NODE_FIELD_OPERATOR);
    requirement.matchItems('values', DNS_SUBDOMAIN);
    if (requirement.list('values').length !== 1) requirement.refuse('values', 'hold exactly one node name');
  });
}

function checkNodeAffinity(affinity: Section): void {
  affinity.ifSet(REQUIRED, (selector) => {
    selector.require('nodeSelectorTerms');
    selector.each('nodeSelectorTerms', (term) => checkNodeTerm(term, true));
  });
  affinity.each(PREFERRED, (preferred) => {
    preferred.requireWithin('weight', 1, 100);
    checkNodeTerm(preferred.at('preference'), false);
  });
}

/** `matchLabelKeys` and its opposite add to `labelSelector`. */
function checkLabelKeys(term: Section, key: string): void {
  if (!term.list(key).length) return;
  term.matchItems(key, QUALIFIED_NAME);
  if (!term.has('labelSelector')) term.refuse('labelSelector', `be set when ${code(key)} is`);
}

function checkPodTerm(term: Section): void {
  term.ifSet('labelSelector', checkSelector);
  term.ifSet('namespaceSelector', checkSelector);
  term.matchItems('namespaces', DNS_LABEL);
  term.match('topologyKey', QUALIFIED_NAME);
  checkLabelKeys(term, 'matchLabelKeys');
  checkLabelKeys(term, 'mismatchLabelKeys');
  if (term.list('matchLabelKeys').some((key) => term.list('mismatchLabelKeys').includes(key))) {
    term.refuse('mismatchLabelKeys', 'share no key with `matchLabelKeys`');
  }
}

function checkPodAffinity(affinity: Section): void {
  affinity.each(REQUIRED, checkPodTerm);
  affinity.each(PREFERRED, (preferred) => {
    preferred.requireWithin('weight', 1, 100);
    checkPodTerm(preferred.at('podAffinityTerm'));
  });
}

function checkSpread(constraint: Section): void {
  constraint.requireWithin('maxSkew', 1);
  constraint.require('topologyKey');
  constraint.match('whenUnsatisfiable', WHEN_UNSATISFIABLE);
  constraint.within('minDomains', 1);
  if (constraint.has('minDomains') && constraint.text('whenUnsatisfiable') === 'ScheduleAnyway') {
    constraint.refuse('minDomains', 'be absent unless `whenUnsatisfiable` is `DoNotSchedule`');
  }
  constraint.matchIfSet('nodeAffinityPolicy', INCLUSION);
  constraint.matchIfSet('nodeTaintsPolicy', INCLUSION);
  constraint.ifSet('labelSelector', checkSelector);
  checkLabelKeys(constraint, 'matchLabelKeys');
}

export function checkScheduling(pod: Section): void {
  pod.ifSet('nodeSelector', checkLabels);
  pod.each('tolerations', checkToleration);
  pod.ifSet('affinity', (affinity) => {
    affinity.ifSet('nodeAffinity', checkNodeAffinity);
    affinity.ifSet('podAffinity', checkPodAffinity);
    affinity.ifSet('podAntiAffinity', checkPodAffinity);
  });
  const constraints = pod.items('topologySpreadConstraints');
  for (const constraint of constraints) checkSpread(constraint);
  findClashes(
    constraints,
    (constraint) =>
      constraint.text('topologyKey') && constraint.text('topologyKey') + constraint.text('whenUnsatisfiable'),
    (later) => later.refuse('topologyKey', 'differ between constraints with the same `whenUnsatisfiable`'),
  );
}
