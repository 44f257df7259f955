import { objectsIn, type JsonObject } from '../json'
import type { Shapes } from '../records/record-reader'
import { acpFormat } from './acp'
import { claudeFormat } from './claude/format'
import { codexExecFormat } from './codex/exec'
import { codexRolloutFormat } from './codex/rollout'
import type { Format } from './format'
import { geminiSessionFormat } from './gemini-session'
import { geminiStreamFormat } from './gemini-stream'
import { langchainFormat } from './langchain/format'
import { openCodeFormat } from './opencode'
import { plainListIn } from './plain-list'
import { progressFormat } from './progress-file'

/** The first that recognises a record reads it. LangChain's shapes are the loosest, so it comes last. */
export const FORMATS: Format[] = [
  claudeFormat,
  codexExecFormat,
  codexRolloutFormat,
  geminiStreamFormat,
  geminiSessionFormat,
  openCodeFormat,
  acpFormat,
  progressFormat,
  langchainFormat,
]

const isKnown = (record: JsonObject) => FORMATS.some((format) => format.recognises(record))

export const SHAPES: Shapes = {
  isKnown,
  listIn: (elements) => (objectsIn(elements).some(isKnown) ? undefined : plainListIn(elements)),
  standsAlone(record, previous) {
    const format = FORMATS.find((some) => some.recognises(record))
    const shape = format?.innerShape?.(record)
    if (!format || shape === undefined) return format !== undefined
    return previous !== undefined && format.innerShape?.(previous) === shape
  },
}
