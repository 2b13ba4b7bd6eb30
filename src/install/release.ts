import { defaultTag } from '../build/operator/deployment.ts';
import { type KnownVersion, knownVersion } from '../build/operator/versions.ts';
import type { Operator, OperatorInstall, Pin } from '../model/build.ts';
import type { Release } from '../model/installation.ts';
import { holdsPlaceholder } from '../model/placeholder.ts';
import { newestNumbered } from '../model/releases.ts';

const CERTAINTY: Readonly<Record<KnownVersion['match'], Release['certainty']>> = {
  exact: 'pinned',
  near: 'nearest',
  floats: 'assumed',
};

/** What chooses the code. A remote base that is given no tag runs the one that its own manifests name. */
function codePin(install: OperatorInstall): Pin | undefined {
  const { operator, via, image, crds, deployment, at } = install;
  if (image) return image;
  if (via !== 'kustomize' || !deployment) return crds;
  return { text: defaultTag(operator, knownVersion(operator, crds?.text ?? 'latest').release), at };
}

/** The release that acts on a resource. `configured` applies only where the repository shows none. */
export function releaseOf(
  operator: Operator,
  install: OperatorInstall | undefined,
  configured: string | undefined,
): Release {
  if (install?.commercial) return { version: 'main', crdVersion: 'main', certainty: 'assumed', at: install.at };
  const crdPin = install?.crds && !holdsPlaceholder(install.crds.text) ? install.crds : undefined;
  const crds = crdPin && knownVersion(operator, crdPin.text);
  const written = install && codePin(install);
  // A digest says nothing of the version, and is almost always taken from the release that the ref names.
  const isDigest = written?.text.startsWith('sha256:') === true;
  const pin = isDigest && crdPin ? crdPin : written;
  const code = pin && knownVersion(operator, pin.text);

  if (configured !== undefined && (!code || code.match === 'floats')) {
    const { release, match } = knownVersion(operator, configured);
    const crdVersion = crds && crds.match !== 'floats' ? crds.release : release;
    return { version: release, crdVersion, certainty: CERTAINTY[match], declared: configured };
  }
  if (!pin || !code) {
    const version = newestNumbered(operator);
    return { version, crdVersion: version, certainty: 'assumed', ...(install && { at: install.at }) };
  }
  const unknownTag = holdsPlaceholder(pin.text) && crds;
  const version = unknownTag ? crds.release : code.release;
  const approximate = code.match === 'exact' && (isDigest || (crds && crds.match !== 'exact'));
  const certainty = approximate ? 'nearest' : CERTAINTY[code.match];
  return { version, crdVersion: crds?.release ?? version, certainty, declared: pin.text, at: pin.at };
}
