import { memoizedByText } from '../model/memo.ts';
import { code, listed } from '../model/wording.ts';
import { repairEnum, repairHostname, repairName } from './repairs.ts';

/** A shape that Kubernetes requires of a text. */
export interface Format {
  /** What a text must be, worded to follow "it must". Undefined if `text` is that. It never quotes `text`. */
  flaw(text: string): string | undefined;
  /** What a flawed text evidently stands for, best first. */
  repair?(text: string): readonly string[];
  readonly maxLength?: number;
}

export function oneOf(...allowed: string[]): Format {
  return {
    flaw: (text) => (allowed.includes(text) ? undefined : `be ${listed(allowed.map(code), 'or')}`),
    repair: (text) => repairEnum(text, allowed),
  };
}

/** Texts past this length are refused before any pattern sees them. */
export function patterned(pattern: RegExp, maxLength: number, demand: string, repair?: Format['repair']): Format {
  const flaw = (text: string): string | undefined => {
    if (text.length > maxLength) return `be at most ${maxLength} characters long, not ${text.length}`;
    if (pattern.test(text)) return undefined;
    return text ? demand : 'not be empty';
  };
  return { flaw: memoizedByText(flaw), repair, maxLength };
}

const ENDS = 'and start and end with a letter or digit';
const SUBDOMAIN = /^[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*$/;
const SUBDOMAIN_DEMAND = `consist of lower-case letters, digits, \`-\` and \`.\`, ${ENDS}`;

/** The name of a namespace, a container or a volume. */
export const DNS_LABEL = patterned(
  /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/,
  63,
  `consist of lower-case letters, digits and \`-\`, ${ENDS}`,
  repairName,
);

export function subdomainOfAtMost(maxLength: number): Format {
  return patterned(SUBDOMAIN, maxLength, SUBDOMAIN_DEMAND, (text) => repairName(text, 'keep'));
}

/** The name of most objects. */
export const DNS_SUBDOMAIN = subdomainOfAtMost(253);

export const HOST_NAME = patterned(
  SUBDOMAIN,
  253,
  'be one DNS name in lower case, with no `_`, scheme, port or path',
  repairHostname,
);

const NAME_PART = /^[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?$/;
const NAME_PART_DEMAND = `consist of letters, digits, \`-\`, \`_\` and \`.\`, ${ENDS}`;
const LABEL_NAME = patterned(NAME_PART, 63, NAME_PART_DEMAND);

export const LABEL_VALUE: Format = {
  flaw: (text) => (text ? LABEL_NAME.flaw(text) : undefined),
  repair: (text) => [text.trim().replace(/\s+/g, '-')],
  maxLength: LABEL_NAME.maxLength,
};

/** A label key, such as `example.com/name`. */
export const QUALIFIED_NAME: Format = {
  flaw: memoizedByText((text) => {
    const slash = text.indexOf('/');
    if (slash < 0) return LABEL_NAME.flaw(text);
    if (text.includes('/', slash + 1)) return 'have at most one `/`';
    const prefix = DNS_SUBDOMAIN.flaw(text.slice(0, slash));
    if (prefix) return `${prefix} (before the \`/\`)`;
    const name = LABEL_NAME.flaw(text.slice(slash + 1));
    return name && `${name} (after the \`/\`)`;
  }),
  repair: (text) => [text.trim().replace(/^[^/]+(?=\/)/, (prefix) => prefix.toLowerCase())],
};

export const ANNOTATION_KEY: Format = { flaw: (text) => QUALIFIED_NAME.flaw(text.toLowerCase()) };

/** A key of a ConfigMap or a Secret. */
export const DATA_KEY = patterned(
  /^(?!\.$|\.\.)[\w.-]+$/,
  253,
  'consist of letters, digits, `-`, `_` and `.`, and not start with `..`',
);

export const PORT_NAME = patterned(
  /^(?=.*[a-z])[a-z\d]+(?:-[a-z\d]+)*$/,
  15,
  'consist of lower-case letters, digits and single dashes, with at least one letter',
);

export const PROTOCOL = oneOf('TCP', 'UDP', 'SCTP');

/** Kubernetes still reads leading zeros in these fields. */
export function isIpAddress(text: string): boolean {
  if (/^\d+(?:\.\d+){3}$/.test(text)) return text.split('.').every((part) => Number(part) < 256);
  return /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text.replace(/\b0+\B/g, '')}]`);
}

export const IP_ADDRESS: Format = {
  flaw: (text) => (isIpAddress(text) ? undefined : 'be an IP address'),
  repair: (text) => [text.trim().replace(/\/32$/, '')],
};
