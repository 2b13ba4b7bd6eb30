import type { Pin } from '../../../model/build.ts';
import { type Node, type Source, scalarNode } from '../../../model/node.ts';
import { rootOf } from '../../../model/ref.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { baseName, directoryOf, relativeTo } from '../../paths.ts';
import { OFFICIAL_CHART } from '../official/versions.ts';

const SCRIPT = /^(?:[^/]+\.(?:sh|bash|tf)|Makefile|justfile)$/;
/** A shell command with the lines that continue it, or a Terraform block. */
const INSTALL =
  /^[^#\n]*?\bhelm +(?:install|upgrade|template)\b(?:.*\\\n)*.*|^resource +"helm_release".*\n(?:[^}\n].*\n|\n)*/gm;
const VERSION = /(?:--version[ =]+|^ *version *= *)["']?v?(\d+\.\d+\.\d+)\b/dm;
const NAMESPACE = /(?: (?:--namespace|-n)[ =]+|^ *namespace *= *")["']?([a-z\d][a-z\d-]*)(?=["'\s]|$)/dm;

interface InstallCommand {
  readonly version?: Pin;
  readonly namespace?: Node;
}

function literal(pattern: RegExp, source: Source, { 0: command, index }: RegExpExecArray): Node | undefined {
  const [start, end] = pattern.exec(command)?.indices?.[1] ?? [];
  if (start === undefined || end === undefined) return undefined;
  return scalarNode(command.slice(start, end), { source, start: index + start, end: index + end });
}

/** What a script or Terraform file beside a values file says when it installs the official chart with it. */
export function installCommandFor(workspace: Workspace, valuesFile: string): InstallCommand {
  const directory = directoryOf(valuesFile);
  const scripts = workspace.filesUnder(directory).filter((path) => SCRIPT.test(relativeTo(directory, path)));
  workspace.preload(scripts);
  for (const source of scripts.flatMap((path) => workspace.source(path) ?? [])) {
    const commands = source.text.includes(OFFICIAL_CHART) ? [...source.text.matchAll(INSTALL)] : [];
    const command = commands.find(([text]) => text.includes(OFFICIAL_CHART) && text.includes(baseName(valuesFile)));
    if (!command) continue;
    const version = literal(VERSION, source, command);
    return {
      version: version && { text: String(version.value), at: rootOf(version) },
      namespace: literal(NAMESPACE, source, command),
    };
  }
  return {};
}
