// What a test needs of its system. Each is called first in a test, and skips it, with the reason, where it is not met.
import { TestRunner } from 'vitest'

const need = (isMet, what) => () => void TestRunner.getCurrentTest().context.skip(!isMet, `needs ${what}`)

export const needs = {
  /** `sh`, signals, modes, links, the environment of other processes, or file names that Windows forbids. */
  posix: need(process.platform !== 'win32', 'Linux or macOS'),
  /** `/proc`, a tool of util-linux such as `setsid`, or file names that are not UTF-8. */
  linux: need(process.platform === 'linux', 'Linux'),
}
