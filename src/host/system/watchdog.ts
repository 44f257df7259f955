import { spawn } from 'node:child_process'
import { REAP_COMMAND, type OwnCommand } from '../../core/launch/wiring'
import { TREE_VARIABLE } from './environment'
import { endProcessTree, type Child } from './process-tree'
import { SUPERVISION_FLAGS } from './supervised'

/**
 * Waits for its input to close, which it does however Taskdeck dies. A shell costs far less memory than a second Node.
 * Node takes half a second to start, so the shell itself signals the agent's group and, on Linux, all that bears its mark.
 * If Claude Code's supervisor bears it too, the shell leaves the marked ones to Node, which knows what to spare.
 * A line of input says that the root has exited. A process that has its id after that is a stranger.
 */
const SCRIPT = `root=$5
while read -r _; do hasExited=1; done
[ "$hasExited" ] && kill -0 "$root" && root=
marked=$(grep -lsxzF "${TREE_VARIABLE}=$4" /proc/[0-9]*/environ | cut -d/ -f3)
for pid in $marked; do grep -qsxzE -e '${SUPERVISION_FLAGS.join('|')}' "/proc/$pid/cmdline" && marked=; done
kill -s TERM -- \${root:+-$root} $marked
exec "$1" "$2" "$3" "$4" $root`

/**
 * Returns a function that ends an agent's processes. If Taskdeck is killed first, a watchdog does it, so none works unseen.
 * Windows has none: there the agent itself ends with Taskdeck, which holds its job or its console.
 */
export function guard({ program, script }: OwnCommand, mark: string, root: Child): () => Promise<void> {
  const args = ['-c', SCRIPT, 'taskdeck-watchdog', program, script, REAP_COMMAND, mark, `${root.pid}`]
  const env = { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1' }
  const watchdog =
    process.platform === 'win32'
      ? undefined
      : spawn('/bin/sh', args, { env, stdio: ['pipe', 'ignore', 'ignore'], detached: true })
  // If the watchdog cannot start, what is left behind is still ended at Taskdeck's next start.
  watchdog?.on('error', () => {}).unref()
  watchdog?.stdin.on('error', () => {})
  root.onExit(() => watchdog?.stdin.write('\n'))
  return () => endProcessTree(mark, root).finally(() => watchdog?.kill('SIGKILL'))
}
