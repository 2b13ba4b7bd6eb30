import { UNKNOWN } from '../../model/placeholder.ts';
import { pairedImage, relatedImage } from '../common/images.ts';
import type { Field, Run } from '../toolkit/index.ts';

/** The variable of the operator's own pod that replaces each default image. */
const RELATED = { image: 'EDA', image_web: 'EDA_UI', redis_image: 'EDA_REDIS', postgres_image: 'EDA_POSTGRES' };

/** The image that a field and its `_version` choose, or else the operator's own. */
export function imageOf(run: Run, field: keyof typeof RELATED, fallback: string): Field {
  const [name, version] = [run.field(field), run.field(`${field}_version`)];
  // Only for PostgreSQL does an empty version count as none.
  if (field !== 'postgres_image' && version.peek === '' && name.truthy) {
    const message = `Operator ${run.release} adds this empty version to ${name.label} after a colon, which makes no image, and the rollout stops. Give a tag, or remove both fields.`;
    run.report('missing-companion', version, message, { restsOn: [name] });
    return run.constant(UNKNOWN);
  }
  return pairedImage(run, field, relatedImage(run, RELATED[field], fallback), 'ignored');
}
