import { claudeFormat } from './claude'
import type { Format } from './format'

export const FORMATS: Format[] = [claudeFormat]
