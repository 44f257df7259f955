import { timeFormat } from './time-format'

const format = timeFormat({ weekday: 'long', hour: 'numeric', minute: '2-digit' })

export const weekdayAndTime = (time: number | undefined) =>
  time === undefined || Number.isNaN(new Date(time).getTime()) ? undefined : format(time)

/** To follow a sentence about a usage limit. */
export function resetSentence(resetsAt: number | undefined): string {
  const time = weekdayAndTime(resetsAt)
  return time ? ` It resets on ${time}.` : ''
}
