import { isPlaceholder } from '../../model/placeholder.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { fromRoot } from '../paths.ts';

/** The last step of a Git URL, which forks and mirrors keep. */
const nameOf = (url: string): string => (url.toLowerCase().split(/[/:]/).findLast(Boolean) ?? '').replace(/\.git$/, '');

const isKnown = (url: string): boolean => !isPlaceholder(url) && !url.includes('{{');

/** A source that a file names. One with no `path` is what Flux was bootstrapped from. */
export interface NamedSource {
  readonly repository: string;
  readonly path?: string;
}

const field = (name: string): RegExp => new RegExp(`\\b${name}: *["']?([^\\s"',]+)`, 'g');
const [REPO_URL, PATH, URL] = [field('repoURL'), field('path'), field('url')];

export function sourcesIn(text: string): NamedSource[] {
  if (!text.includes('repoURL') && !/^kind: GitRepository/m.test(text)) return [];
  return text.split(/^---/m).flatMap((document): NamedSource[] => {
    const values = (pattern: RegExp): string[] => Array.from(document.matchAll(pattern), ([, value = '']) => value);
    const isBootstrap = /^kind: GitRepository/m.test(document) && /\bname: flux-system\b/.test(document);
    const [url, ...others] = new Set(values(isBootstrap ? URL : REPO_URL));
    if (!url || others.length || !isKnown(url)) return [];
    const repository = nameOf(url);
    return isBootstrap ? [{ repository }] : values(PATH).map((path) => ({ repository, path }));
  });
}

/**
 * The names that this repository goes by, which no tree states. They are Flux's bootstrap source, and the sources whose
 * paths are found here most often or more than once. Empty if nothing shows it.
 */
export function homeNames(workspace: Workspace, sources: readonly NamedSource[]): ReadonlySet<string> {
  const votes = new Map<string, number>();
  for (const { repository, path } of sources) {
    const directory = path && fromRoot(path);
    const isHere = directory && directory !== '.' && workspace.filesUnder(directory).length > 0;
    if (isHere || path === undefined) votes.set(repository, (votes.get(repository) ?? 0) + (isHere ? 1 : 2));
  }
  const repeated = [...votes.keys()].filter((name) => (votes.get(name) ?? 0) > 1);
  return new Set(repeated.length ? repeated : votes.keys());
}

export function isElsewhere(url: string | undefined, home: ReadonlySet<string>): boolean {
  return url !== undefined && home.size > 0 && isKnown(url) && !home.has(nameOf(url));
}
