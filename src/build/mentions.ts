// Signs of AWX or EDA in a text that has not been parsed.

export const RESOURCE_TEXT = /\bkind["']?\s*[:=]\s*["']?(?:AWX|EDA)(?:Backup|Restore|MeshIngress)?\b/;

export const MENTION = /awx|(?:\b|_)eda(?:\b|_)/i;

/** Chart values that switch the resource on, as text. */
export const VALUES_TEXT = /^[ \t]*["']?AWX["']?:[ \t]*\n(?:[ \t].*\n|\n){0,200}?[ \t]+enabled: *(?!false)\S/m;

/** The API groups of the operators' resources. */
export const OUR_API = /\b(?:awx|eda)\.ansible\.com\/v\d/;
