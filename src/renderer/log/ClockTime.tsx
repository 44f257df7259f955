const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const withDay = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
})

/** The time of day, after the date if that is not today's. */
export function ClockTime({ at }: { at: number | undefined }) {
  if (at === undefined) return null
  const isToday = new Date(at).toDateString() === new Date().toDateString()
  return (
    <time className="clock-time" dateTime={new Date(at).toJSON()}>
      {(isToday ? clock : withDay).format(at)}
    </time>
  )
}
