// Runs a command that opens windows. On Linux it gets a virtual display where one can be had, so
// that it neither takes the keyboard nor depends on the desktop.
import { fail, isInstalled, run } from './lib/shell.js'

const [command, ...args] = process.argv.slice(2)

if (process.platform !== 'linux') {
  run(command, args, { shell: process.platform === 'win32' })
} else if (isInstalled('xvfb-run')) {
  run('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1600x1000x24', command, ...args])
} else if (process.env.DISPLAY) {
  run(command, args)
} else {
  fail('This needs a display, and there is none. On Debian or Ubuntu: sudo apt-get install xvfb xauth')
}
