const format = new Intl.DateTimeFormat(undefined, { weekday: 'long', hour: 'numeric', minute: '2-digit' })

export const weekdayAndTime = (time: number | undefined) =>
  time === undefined || Number.isNaN(new Date(time).getTime()) ? undefined : format.format(time)

/** To follow a sentence about a usage limit. */
export function resetSentence(resetsAt: number | undefined): string {
  const time = weekdayAndTime(resetsAt)
  return time ? ` It resets on ${time}.` : ''
}
