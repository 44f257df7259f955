import { spawn } from 'node:child_process'
import { REAP_COMMAND, type OwnCommand } from '../../core/launch/wiring'
import { TREE_VARIABLE } from './environment'
import { endProcessTree, type Root } from './process-tree'
import { SUPERVISION_FLAGS } from './supervised'

/**
 * Waits for its input to close, which it does however Taskdeck dies. A shell costs far less memory than a second Node.
 * Node takes half a second to start, so the shell itself signals the agent's group and, on Linux, all that bears its mark.
 * If Claude Code's supervisor bears it too, the shell leaves the marked ones to Node, which knows what to spare.
 */
const SCRIPT = `read -r _
marked=$(grep -lsxzF "${TREE_VARIABLE}=$4" /proc/[0-9]*/environ | cut -d/ -f3)
for pid in $marked; do grep -qsxzE -e '${SUPERVISION_FLAGS.join('|')}' "/proc/$pid/cmdline" && marked=; done
kill -s TERM -- "-$5" $marked
exec "$@"`

/**
 * Returns a function that ends an agent's processes. If Taskdeck is killed first, a watchdog does it, so none works unseen.
 * Windows needs none: there, children end with their parent.
 */
export function guard({ program, script }: OwnCommand, mark: string, root: Root): () => Promise<void> {
  const args = ['-c', SCRIPT, 'taskdeck-watchdog', program, script, REAP_COMMAND, mark, `${root.pid}`]
  const env = { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1' }
  const watchdog =
    process.platform === 'win32'
      ? undefined
      : spawn('/bin/sh', args, { env, stdio: ['pipe', 'ignore', 'ignore'], detached: true })
  // If the watchdog cannot start, what is left behind is still ended at Taskdeck's next start.
  watchdog?.on('error', () => {}).unref()
  return () => endProcessTree(mark, root).finally(() => watchdog?.kill('SIGKILL'))
}
