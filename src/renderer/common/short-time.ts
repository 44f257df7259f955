const sameDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const otherDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

/** The time of day if it is today's, and otherwise the date. */
export const shortTime = (time: number) =>
  (new Date(time).toDateString() === new Date().toDateString() ? sameDay : otherDay).format(time)
