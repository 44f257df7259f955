import { randomUUID } from 'node:crypto'
import { app } from 'electron'

/**
 * Chromium's message to the first instance holds 32 KB, the command line included. If it is longer, the first
 * instance never answers and is killed for hanging. So a long message goes in parts, each well within that.
 */
const PART_BYTES = 12_000
export const MAX_COMMAND_LINE_BYTES = 12_000

interface Part {
  id: string
  count: number
  base64: string
}

/** Returns true if this is the first instance. If it is not, the message has been handed to the one that is. */
export function claimOrHandOver(message: unknown): boolean {
  const bytes = Buffer.from(JSON.stringify(message))
  const id = randomUUID()
  const count = Math.ceil(bytes.length / PART_BYTES)
  for (let start = 0; start < bytes.length; start += PART_BYTES) {
    const part: Part = { id, count, base64: bytes.toString('base64', start, start + PART_BYTES) }
    if (app.requestSingleInstanceLock(part)) return true
  }
  return false
}

export function onHandOver(take: (message: unknown) => void): void {
  const unfinished = new Map<string, Buffer[]>()
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const { id, count, base64 } = data as Part
    const parts = [...(unfinished.get(id) ?? []), Buffer.from(base64, 'base64')]
    if (parts.length < count) return void unfinished.set(id, parts)
    unfinished.delete(id)
    take(JSON.parse(Buffer.concat(parts).toString()))
  })
}
