export { type Behaviours, behavioursBy, type ReleaseBug } from './behaviours.ts';
export { appendedEntries, appendedItems, block, extendedBy, withinLiteral } from './blocks.ts';
export type { Draft, DraftMap, Linked } from './draft.ts';
export { type Field, firstSet, joined, UNKNOWN } from './field.ts';
export { member } from './members.ts';
export { fix, type Role, Run, setTo } from './run.ts';
export { bare, doubleQuoted, quoted, repr, structure } from './scalars.ts';
export { SecretReader } from './secrets.ts';
export { type Disuse, reportUnusedFields } from './unused.ts';
