/** Switches that Electron, Chromium or a debugger put on the command line, and that are none of ours. */
const RUNTIME_SWITCH =
  /^--(no-sandbox|no-zygote|headless|inspect|remote-debugging-|user-data-dir|ozone-|use-(gl|angle)|(en|dis)able-|force-|lang=|log-|js-flags|password-store|gtk-version)/

export const isPackagedIn = (appFolder: string) => /\.asar[\\/]?$/.test(appFolder)

/** Parts Chromium's switches from what the person passed to us. */
export function splitArguments(all: string[]): { switches: string[]; own: string[] } {
  // A program that is to be run keeps all its own switches.
  const end = all.findIndex(
    (arg, index) => (arg === 'run' && index === all.findIndex((some) => !RUNTIME_SWITCH.test(some))) || arg === '--',
  )
  const isOwn = (arg: string, index: number) =>
    !RUNTIME_SWITCH.test(arg) || all[index - 1] === '--prompt' || (end !== -1 && index > end)
  return { switches: all.filter((arg, index) => !isOwn(arg, index)), own: all.filter(isOwn) }
}

/** What the person passed, out of `electron [switches] APP ARGS` or a packaged app's command line. */
export function userArguments(argv: string[], isPackaged: boolean): string[] {
  const all = argv.slice(1)
  const args = isPackaged ? all : all.slice(all.findIndex((arg) => !arg.startsWith('-')) + 1)
  return splitArguments(args).own
}
