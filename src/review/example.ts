import type { Review } from '../model/review.ts';
import type { Example } from '../model/rule.ts';
import { exampleFiles } from '../rules/examples/repository.ts';
import { differingFiles, memoryTree } from '../tree/memory.ts';
import { review } from './review.ts';

export function reviewExample(example: Example, now: Date): Review {
  const head = memoryTree(exampleFiles(example));
  const tree = example.before && memoryTree(exampleFiles(example.before));
  return review({ head, base: tree && { tree, changed: differingFiles(tree, head) }, now });
}
