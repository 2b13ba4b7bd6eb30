import { DNS_SUBDOMAIN, type Format, oneOf, patterned } from '../names.ts';
import { RELATIVE_PATH } from '../paths.ts';
import { requireUnique, type Section } from '../section.ts';

const MAX_ID = 2 ** 31 - 1;
const PROFILE_TYPE = oneOf('RuntimeDefault', 'Unconfined', 'Localhost');
const APP_ARMOR_PROFILE = patterned(/^\S(?:.*\S)?$/s, 4095, 'not start or end with a blank');
const SYSCTL = patterned(
  /^[a-z\d](?:[a-z\d_-]*[a-z\d])?(?:[./][a-z\d](?:[a-z\d_-]*[a-z\d])?)*$/,
  253,
  'be a name such as `net.core.somaxconn`',
);
const WINDOWS_USER = patterned(
  /^(?:[^\\\p{Cc}]+\\)?(?![. ]+$)[^"/\\:;|=,+*?<>@[\]\p{Cc}]{1,104}$/u,
  360,
  'be a Windows user name',
);
const GROUP_CHANGE = oneOf('OnRootMismatch', 'Always');
const GROUPS_POLICY = oneOf('Merge', 'Strict');
const PROC_MOUNT = oneOf('Default', 'Unmasked');
const SELINUX_CHANGE = oneOf('Recursive', 'MountOption');

function checkProfile(profile: Section, local: Format): void {
  profile.match('type', PROFILE_TYPE);
  const type = profile.text('type');
  const details = { related: [profile.path('type')] };
  if (type !== 'Localhost') {
    if (profile.has('localhostProfile') && !PROFILE_TYPE.flaw(type)) {
      profile.refuse('localhostProfile', 'be absent unless `type` is `Localhost`', details);
    }
  } else if (profile.has('localhostProfile')) profile.match('localhostProfile', local);
  else profile.refuse('localhostProfile', 'be set when `type` is `Localhost`', details);
}

/** What a pod's security context and a container's have in common. */
function checkCommon(context: Section): void {
  context.within('runAsUser', 0, MAX_ID);
  context.within('runAsGroup', 0, MAX_ID);
  context.ifSet('seccompProfile', (profile) => checkProfile(profile, RELATIVE_PATH));
  context.ifSet('appArmorProfile', (profile) => checkProfile(profile, APP_ARMOR_PROFILE));
  context.ifSet('windowsOptions', (options) => {
    options.matchIfSet('runAsUserName', WINDOWS_USER);
    options.matchIfSet('gmsaCredentialSpecName', DNS_SUBDOMAIN);
    if (options.has('gmsaCredentialSpec')) options.require('gmsaCredentialSpec');
    if (options.raw('hostProcess') === true) options.refuse('hostProcess', 'be off in a pod without `hostNetwork`');
  });
}

export function checkPodSecurity(context: Section): void {
  checkCommon(context);
  context.within('fsGroup', 0, MAX_ID);
  const groups = context.indexed('supplementalGroups');
  for (const index of context.list('supplementalGroups').keys()) groups.within(index, 0, MAX_ID);
  context.matchIfSet('fsGroupChangePolicy', GROUP_CHANGE);
  context.matchIfSet('supplementalGroupsPolicy', GROUPS_POLICY);
  context.matchIfSet('seLinuxChangePolicy', SELINUX_CHANGE);
  if (context.text('seLinuxChangePolicy') === 'MountOption') {
    context.refuse('seLinuxChangePolicy', 'be `Recursive`', { versions: { before: '1.37' } });
  }
  const sysctls = context.items('sysctls');
  for (const sysctl of sysctls) sysctl.match('name', SYSCTL);
  requireUnique(sysctls, 'name', 'sysctl');
}

export function checkContainerSecurity(context: Section): void {
  checkCommon(context);
  context.matchIfSet('procMount', PROC_MOUNT);
  if (context.text('procMount') === 'Unmasked') context.refuse('procMount', 'be `Default` unless `hostUsers` is off');
  if (context.raw('allowPrivilegeEscalation') !== false) return;
  const refuse = (cause: string, key: string): void =>
    context.refuse('allowPrivilegeEscalation', `be \`true\` in a container ${cause}`, { related: [context.path(key)] });
  if (context.raw('privileged') === true) refuse('that is privileged', 'privileged');
  if (context.at('capabilities').list('add').includes('CAP_SYS_ADMIN')) refuse('with `CAP_SYS_ADMIN`', 'capabilities');
}

/** The kubelet refuses to start a container that must not be root and is told to be. */
export function checkRoot(container: Section, pod: Section): void {
  if (!container.has('securityContext') && !pod.has('securityContext')) return;
  const [own, shared] = [container.at('securityContext'), pod.at('securityContext')];
  const user = own.has('runAsUser') ? own : shared;
  const demand = own.has('runAsNonRoot') ? own : shared;
  if (user.raw('runAsUser') !== 0 || demand.raw('runAsNonRoot') !== true) return;
  const reason = 'a container has both `runAsNonRoot: true` and `runAsUser: 0`, which is root';
  demand.report('stalls', 'runAsNonRoot', reason, { related: [user.path('runAsUser')], advice: 'Change one of them' });
}
