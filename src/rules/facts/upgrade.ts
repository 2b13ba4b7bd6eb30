import type { Pin } from '../../model/build.ts';
import type { Change, Fix } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import type { Installation } from '../../model/installation.ts';
import type { Ref } from '../../model/ref.ts';
import { resolve } from '../../yaml/resolve.ts';

/** The line that chooses the release, or else the resource itself. */
export function releaseRef({ release, resource }: Installation): Ref {
  return release.at ?? { root: resource.node, path: ['kind'] };
}

export function repin({ text, at }: Pin, release: string): Change[] {
  const { node, missing } = resolve(at);
  const written = String(node.value);
  const start = missing.length ? -1 : written.lastIndexOf(text);
  if (start < 0) return [];
  return [setTo(at, written.slice(0, start) + release + written.slice(start + text.length))];
}

/** Moves the base's `?ref=` and the image tag, or the chart's version, to another release. */
export function upgradeFixes({ operatorInstall }: Installation, release: string): Fix[] {
  const pins = operatorInstall?.chart
    ? [operatorInstall.chart.version]
    : [operatorInstall?.crds, operatorInstall?.image];
  const changes = pins.flatMap((pin) => (pin ? repin(pin, release) : []));
  return changes.length ? [{ title: `Pin operator ${release}`, changes }] : [];
}
