import { asObject, asText } from './json'

const MAX_FRAMES = 12

/** What went wrong and where, without the error's message: that may quote a prompt, a key or an agent's output. */
export function traceOf(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`
  const frames = (error.stack ?? '').replace(error.message, '').match(/^ +at .*$/gm) ?? []
  const kind = [error.name, asText(asObject({ ...error }).code)].filter(Boolean).join(' ')
  return [kind, ...frames.slice(0, MAX_FRAMES)].join('\n')
}

export const FAULT =
  'Something went wrong inside Taskdeck. Your agents run on. "Open the error log", under Help, has the details.'
