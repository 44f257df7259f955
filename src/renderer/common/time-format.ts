/** Makes its format at the first use, since making one is slow, and most would be made for nothing as the page starts. */
export function timeFormat(options: Intl.DateTimeFormatOptions): (time: number) => string {
  let made: Intl.DateTimeFormat | undefined
  return (time) => (made ??= new Intl.DateTimeFormat(undefined, options)).format(time)
}
