const format = new Intl.DateTimeFormat(undefined, { weekday: 'long', hour: 'numeric', minute: '2-digit' })

/** To follow a sentence about a usage limit. */
export const resetSentence = (resetsAt: number | undefined) =>
  resetsAt === undefined || Number.isNaN(new Date(resetsAt).getTime())
    ? ''
    : ` It resets on ${format.format(resetsAt)}.`
