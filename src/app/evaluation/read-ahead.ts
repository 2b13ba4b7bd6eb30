import { posix } from 'node:path';
import type { RemoteFile } from '../../github/trees.ts';

const MISSES_BEFORE_GUESSING = 2;
const GUESSES = 99;
const SMALL_BYTES = 64 * 1024;

/**
 * Says what to fetch along with a file that a review reads unannounced. Each of 300 overlays may read its own patch or
 * env file, and a request for each would soon spend the hour's quota.
 */
export function readAhead(
  trees: readonly (readonly RemoteFile[])[],
  isKnown: (file: RemoteFile) => boolean,
): (missed: RemoteFile) => RemoteFile[] {
  const misses = new Map<string, number>();
  const candidates = new Map<string, RemoteFile[]>();
  return (missed: RemoteFile): RemoteFile[] => {
    const extension = posix.extname(missed.path);
    const count = (misses.get(extension) ?? 0) + 1;
    misses.set(extension, count);
    if (count <= MISSES_BEFORE_GUESSING) return [];
    const isAlike = ({ path, bytes }: RemoteFile): boolean => bytes <= SMALL_BYTES && posix.extname(path) === extension;
    const alike = (candidates.get(extension) ?? trees.flatMap((files) => files.filter(isAlike))).filter(
      (file) => !isKnown(file),
    );
    candidates.set(extension, alike);
    // Overlays are built in the order of their paths, so the next reads are likely to follow this one.
    const start = Math.max(
      0,
      alike.findIndex(({ id }) => id === missed.id),
    );
    return alike.slice(start, start + GUESSES);
  };
}
