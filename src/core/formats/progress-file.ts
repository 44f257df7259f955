// `.claude/progress.json`. It names only the chunk in hand, so it gives a count and no tasks.
import { asId, unstringed, type JsonObject } from '../json'
import { statusIn } from '../tasks/items'
import type { Phase } from '../tasks/phase'
import { clip } from '../text'
import type { Format } from './format'

const MAX_QUOTED = 30

const joined = (...parts: unknown[]) => parts.flatMap((part) => asId(part) ?? []).join(': ')

function countIn(value: unknown): number | undefined {
  const count = Number(asId(value))
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined
}

/** Any program may print a `chunk`, so it counts only beside another of the file's fields. */
const isProgressFile = (file: JsonObject) =>
  'completed_chunks' in file ||
  ('chunk' in file && 'total_chunks' in file) ||
  (asId(file.chunk) !== undefined && ('phase_name' in file || 'chunk_name' in file))

/** Undefined for any of the other things that people keep under that name. */
function phaseIn(file: JsonObject): Phase | undefined {
  if (!isProgressFile(file)) return undefined
  const done = unstringed(file.completed_chunks ?? [])
  const completed = Array.isArray(done) ? new Set(done.map((chunk) => JSON.stringify(chunk))).size : countIn(done)
  if (completed === undefined) return undefined
  const [phase, total] = [asId(file.phase), countIn(file.total_chunks)]
  return {
    name: joined(phase && (/^phase/i.test(phase) ? phase : `Phase ${phase}`), file.phase_name),
    chunk: joined(file.chunk, file.chunk_name),
    status: file.status ? statusIn(file.status) : '',
    completed,
    ...(total !== undefined && total >= completed ? { total } : { total: 0, isTotalUnknown: true }),
  }
}

export const progressFormat: Format = {
  name: 'progress.json',
  recognises: (record) => phaseIn(record) !== undefined,
  createReader: (sink) => ({
    read(record) {
      const [phase, total = null] = [phaseIn(record), record.total_chunks]
      if (!phase) return
      if (phase.isTotalUnknown && total !== null) {
        const why = countIn(total) === undefined ? 'no count' : 'fewer than are complete'
        sink.warn(`total_chunks is ${clip(JSON.stringify(total), MAX_QUOTED)}, which is ${why}`)
      }
      sink.emit({ kind: 'phase', phase })
    },
  }),
}
