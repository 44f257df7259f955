import { timeFormat } from '../common/time-format'

const clock = timeFormat({ timeStyle: 'short' })
const withDay = timeFormat({
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
})

const MINUTE_MS = 60_000
/** Formatting is slow, and most messages share their minute with the one before. */
let last = { key: '', text: '' }

function textOf(at: number): string {
  const key = `${Math.floor(at / MINUTE_MS)} ${Math.floor(Date.now() / MINUTE_MS)}`
  if (key === last.key) return last.text
  const isToday = new Date(at).toDateString() === new Date().toDateString()
  last = { key, text: (isToday ? clock : withDay)(at) }
  return last.text
}

/** The time of day, after the date if that is not today's. */
export function ClockTime({ at }: { at: number | undefined }) {
  return at !== undefined && <time className="clock-time">{textOf(at)}</time>
}
