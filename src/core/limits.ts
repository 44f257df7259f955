export const MAX_RECORD_MIB = 64
export const MAX_RECORD_BYTES = MAX_RECORD_MIB * 1024 * 1024
export const MAX_TASKS = 10_000
export const MAX_NESTING = 64
export const SCROLLBACK_LINES = 10_000
/** It becomes the name of a folder. */
export const MAX_LIST_NAME = 200
