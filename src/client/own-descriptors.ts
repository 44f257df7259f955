import { closeSync, existsSync, openSync, readdirSync } from 'node:fs'
import { devNull } from 'node:os'

const OWN_DESCRIPTORS = '/proc/self/fd'
const STANDARD_STREAMS = 3

/** On Linux, a child inherits whatever is not marked otherwise: a script's locks, or Chromium's sockets and files. */
function inheritableCount(): number {
  const open = existsSync(OWN_DESCRIPTORS) ? readdirSync(OWN_DESCRIPTORS).map(Number) : []
  return Math.max(0, ...open.map((descriptor) => descriptor + 1 - STANDARD_STREAMS))
}

/** For a child that outlives us. Node cannot close its descriptors, but `blanks`, after its standard streams, take their place. */
export function withoutOwnDescriptors<Child>(start: (blanks: number[]) => Child): Child {
  const nothing = openSync(devNull, 'r')
  try {
    return start(Array<number>(inheritableCount()).fill(nothing))
  } finally {
    closeSync(nothing)
  }
}
