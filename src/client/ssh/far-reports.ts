import type { Readable } from 'node:stream'

/** Our lines are short, so no more than this of an unfinished line needs keeping, however long a banner is. */
const LONGEST_REPORT = 8_192

export interface Report {
  word: string
  detail: string
  /** What has already been read beyond this line. */
  following: Buffer
}

/** Picks the lines of `far-script.ts` from among banners. Leaving the loop leaves the stream open. */
export async function* reportsIn(output: Readable, marker: string): AsyncGenerator<Report> {
  let unread = Buffer.alloc(0)
  for await (const chunk of output.iterator({ destroyOnReturn: false })) {
    unread = Buffer.concat([unread.subarray(-LONGEST_REPORT), chunk as Buffer])
    for (let end = unread.indexOf('\n'); end !== -1; end = unread.indexOf('\n')) {
      const [first, word = '', ...rest] = unread.toString('utf8', 0, end).split(' ')
      unread = unread.subarray(end + 1)
      if (first !== marker) continue
      yield { word, detail: rest.join(' '), following: unread }
    }
  }
}
