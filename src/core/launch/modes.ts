const MODE_NAMES = new Map([
  ['default', 'Ask before edits'],
  ['acceptEdits', 'Accept edits'],
  ['plan', 'Plan first'],
  ['auto', 'Auto'],
  ['dontAsk', 'Deny instead of asking'],
  ['bypassPermissions', 'Bypass all permissions'],
])

export const ALL_MODES = [...MODE_NAMES.keys()]

/** Every version has these. */
export const EVERYDAY_MODES = ['default', 'acceptEdits', 'plan']

export const MODEL_ALIASES = ['opus', 'sonnet', 'haiku']

export const BYPASS = 'bypassPermissions'

/** `manual` is another name for `default`. */
export const canonicalMode = (mode: string) => (mode === 'manual' ? 'default' : mode)
export const modeName = (mode: string) => MODE_NAMES.get(mode) ?? mode

/** The modes that we can name, of those that a CLI's help lists. */
export function modesAmong(listed: string[]): string[] {
  return ALL_MODES.filter((mode) => EVERYDAY_MODES.includes(mode) || listed.includes(mode))
}

/** Offered until Claude Code has said which levels the model has. */
export const EFFORT_LEVELS = ['low', 'medium', 'high', 'xhigh', 'max']
