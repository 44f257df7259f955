/** Switches that Electron, Chromium or a debugger put on the command line, and that are none of ours. */
const RUNTIME_SWITCH =
  /^--(no-sandbox|no-zygote|headless|inspect|remote-debugging-|user-data-dir|ozone-|use-(gl|angle)|(en|dis)able-|force-|lang=|log-|js-flags|password-store|gtk-version)/

/** What the person passed, out of `electron [switches] APP ARGS` or a packaged app's command line. */
export function userArguments(argv: string[], isPackaged: boolean): string[] {
  const all = argv.slice(1)
  const args = isPackaged ? all : all.slice(all.findIndex((arg) => !arg.startsWith('-')) + 1)
  // A program that is to be run keeps all its own switches.
  const end = args.findIndex(
    (arg, index) => (arg === 'run' && index === args.findIndex((some) => !RUNTIME_SWITCH.test(some))) || arg === '--',
  )
  return args.filter(
    (arg, index) => !RUNTIME_SWITCH.test(arg) || args[index - 1] === '--prompt' || (end !== -1 && index > end),
  )
}
