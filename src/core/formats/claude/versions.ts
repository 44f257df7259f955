/** Up to 2.1.63, the CLI does not write `sessions/<pid>.json`. */
export const keepsNoSessionFile = (version = '') => /^(1\.|2\.0\.|2\.1\.([1-5]?\d|6[0-3])$)/.test(version)

/** Version 2.0 has `todos/` files, keeps sub-agents' transcripts beside the main one, and never says when one ends. */
export const isVersion20 = (version: unknown) => typeof version === 'string' && version.startsWith('2.0.')

/** Up to 2.1.63, the CLI has no `rewind_conversation` request. */
export const cannotRewind = keepsNoSessionFile

/** On Windows, up to 2.1.46. */
export const runsHooksInCmd = (version: string) => /^(1\.|2\.0\.|2\.1\.([1-3]?\d|4[0-6])$)/.test(version)
