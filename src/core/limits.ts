export const MB = 1024 * 1024
export const MAX_RECORD_MIB = 64
export const MAX_RECORD_BYTES = MAX_RECORD_MIB * MB
export const MAX_TASKS = 10_000
export const MAX_NESTING = 64
export const SCROLLBACK_LINES = 10_000
/** A list's name becomes the name of a folder. */
export const MAX_LIST_NAME = 200
/** A worktree's name becomes the name of a folder and part of a branch's. */
export const WORKTREE_NAME = {
  pattern: /^(?!.*(\.\.|\.$|\.lock$))\w[\w.-]{0,63}$/,
  rule: 'must be a name for a branch: up to 64 letters, digits, dots, dashes and underscores',
}
/** How many tasks of a run are worked on at once. */
export const PARALLEL = { usual: 3, max: 16 }
export const FONT_SIZES = { min: 10, max: 24 }
export const MAX_IMAGES = 10
/** The most that the API takes of one image, as base64. */
export const MAX_IMAGE_CHARACTERS = 5_000_000
export const IMAGE_TYPES = ['image/png', 'image/jpeg'] as const
export const MAX_MATCHES = 5_000
