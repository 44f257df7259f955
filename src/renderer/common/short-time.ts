import { timeFormat } from './time-format'

const sameDay = timeFormat({ timeStyle: 'short' })
const otherDay = timeFormat({ dateStyle: 'medium' })

/** The time of day if it is today's, and otherwise the date. */
export const shortTime = (time: number) =>
  (new Date(time).toDateString() === new Date().toDateString() ? sameDay : otherDay)(time)
