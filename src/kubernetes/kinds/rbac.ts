import { DNS_SUBDOMAIN, oneOf, patterned } from '../names.ts';
import type { Section } from '../section.ts';

export const RBAC_NAME = patterned(/^(?!\.\.?$)[^/%]+$/, Infinity, 'not be `.` or `..`, nor hold `/` or `%`');
const GROUP = oneOf('rbac.authorization.k8s.io');
const ROLE_KIND = oneOf('Role', 'ClusterRole');
const SUBJECT_KIND = oneOf('ServiceAccount', 'User', 'Group');

export function checkRole(role: Section): void {
  role.each('rules', (rule) => {
    rule.require('verbs', 'apiGroups', 'resources');
    if (rule.list('nonResourceURLs').length) rule.refuse('nonResourceURLs', 'be absent from a Role');
  });
}

function checkSubject(subject: Section): void {
  subject.match('kind', SUBJECT_KIND);
  if (subject.text('kind') === 'ServiceAccount') {
    subject.match('name', DNS_SUBDOMAIN);
    if (subject.text('apiGroup')) subject.refuse('apiGroup', 'be empty for a ServiceAccount');
  } else {
    subject.require('name');
    subject.matchUnlessEmpty('apiGroup', GROUP);
  }
}

export function checkRoleBinding(binding: Section): void {
  const role = binding.at('roleRef');
  role.matchUnlessEmpty('apiGroup', GROUP);
  role.match('kind', ROLE_KIND);
  role.match('name', RBAC_NAME);
  binding.each('subjects', checkSubject);
}
