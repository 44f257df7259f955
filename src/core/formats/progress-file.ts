// `.claude/progress.json`. It names only the chunk in hand, so it gives a count and no tasks.
import { asId, unstringed, type JsonObject } from '../json'
import { statusIn } from '../tasks/items'
import type { Phase } from '../tasks/phase'
import type { Format } from './format'

const joined = (...parts: unknown[]) => parts.flatMap((part) => asId(part) ?? []).join(': ')

/** Undefined for any of the other things that people keep under that name. */
export function phaseIn(file: JsonObject): Phase | undefined {
  const [done, total] = [unstringed(file.completed_chunks ?? []), Number(asId(file.total_chunks))]
  const completed = Array.isArray(done) ? new Set(done.map((chunk) => JSON.stringify(chunk))).size : Number(asId(done))
  if (![completed, total].every((count) => Number.isSafeInteger(count) && count >= 0)) return undefined
  if (!('completed_chunks' in file || 'chunk' in file)) return undefined
  const phase = asId(file.phase)
  return {
    name: joined(phase && (/^phase/i.test(phase) ? phase : `Phase ${phase}`), file.phase_name),
    chunk: joined(file.chunk, file.chunk_name),
    status: file.status ? statusIn(file.status) : '',
    completed,
    total: Math.max(total, completed),
  }
}

export const progressFormat: Format = {
  name: 'progress.json',
  recognises: (record) => phaseIn(record) !== undefined,
  createReader: (sink) => ({
    read(record) {
      const phase = phaseIn(record)
      if (phase) sink.emit({ kind: 'phase', phase })
    },
  }),
}
