import { inRange, type ReleaseRange } from '../../model/releases.ts';

const words = (text: string): readonly string[] => text.split(/\s+/);

/** AWX runs its settings files in the scope of its own settings module, so they see what that has defined. */
const FROM_AWX = words(`base64 copy errno include ldap optional os re socket sys tempfile timedelta traceback get_secret
  handler_config ADMINS CACHES DATABASES DEBUG LOGGING MIDDLEWARE TEMPLATES`);

const FROM_OPERATOR: readonly (ReleaseRange & { readonly names: readonly string[] })[] = [
  { since: '0.17.0', names: ['LDAPSearch'] },
  {
    since: '0.28.0',
    names: words(`LDAPSearchUnion LDAPReverseEmailSearch LDAPGroupType LDAPGroupQuery LDAPSettings PosixGroupType
      MemberDNGroupType NestedMemberDNGroupType GroupOfNamesType NestedGroupOfNamesType GroupOfUniqueNamesType
      NestedGroupOfUniqueNamesType ActiveDirectoryGroupType NestedActiveDirectoryGroupType OrganizationalRoleGroupType
      NestedOrganizationalRoleGroupType ConfigurationWarning Node logging pprint`),
  },
];

/** Whether a name is defined before the user's settings run, on this operator release. */
export function isPredefined(name: string, release: string): boolean {
  return (
    FROM_AWX.includes(name) || FROM_OPERATOR.some((range) => inRange(release, range) && range.names.includes(name))
  );
}

/** The first release whose settings file imports the name. */
export function firstImportedIn(name: string): string | undefined {
  return FROM_OPERATOR.find(({ names }) => names.includes(name))?.since;
}

/** AWX has hundreds of settings, which differ by version. A name of their shape may be one. */
export function mayBeSetting(name: string): boolean {
  return /^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/.test(name);
}
