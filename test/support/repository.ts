import { reviewExample } from '../../src/review/example.ts';
import { fixAll } from '../../src/review/fix-all.ts';
import { renderAll } from '../../src/review/rendered.ts';
import { differingFiles, memoryTree } from '../../src/tree/memory.ts';

export { exampleFiles } from '../../src/rules/examples/repository.ts';

export const NOW = new Date('2027-01-02T00:00:00Z');

export const reviewFiles = (files, base?) => reviewExample({ files, before: base && { files: base } }, NOW);

export const renderFiles = (files) => [...renderAll({ head: memoryTree(files) }).installations];

/** The files after `check --fix`. */
export function fixFiles(files, base?) {
  const head = memoryTree(files);
  const tree = base && memoryTree(base);
  const { texts } = fixAll({ head, base: tree && { tree, changed: differingFiles(tree, head) }, now: NOW });
  return { ...files, ...Object.fromEntries(texts) };
}
