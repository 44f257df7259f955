// A hook is a line for a shell, and on Windows it depends on the version of Claude Code which shell that is.
import { runsHooksInCmd } from '../formats/claude/versions'
import { shellWord } from '../text'

export type HookShell = 'sh' | 'git-bash' | 'powershell' | 'cmd'

/** Only versions that can run hooks in PowerShell start without Git Bash. */
export function hookShellFor(platform: string, version: string, hasGitBash: boolean): HookShell {
  if (platform !== 'win32') return 'sh'
  return runsHooksInCmd(version) ? 'cmd' : hasGitBash ? 'git-bash' : 'powershell'
}

/** PowerShell takes curly quotes for quotes too. */
const powershellWord = (word: string) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`

const LINES: Record<HookShell, (paths: string[], words: string) => string> = {
  sh: (paths, words) => `ELECTRON_RUN_AS_NODE=1 ${paths.map(shellWord).join(' ')} ${words}`,
  'git-bash': (paths, words) =>
    LINES.sh(
      paths.map((path) => path.replaceAll('\\', '/')),
      words,
    ),
  // PowerShell waits for a windowed program, which Electron is, only if its output is piped.
  powershell: (paths, words) =>
    `$env:ELECTRON_RUN_AS_NODE='1'; & ${paths.map(powershellWord).join(' ')} ${words} | Write-Output`,
  cmd: (paths, words) => `set "ELECTRON_RUN_AS_NODE=1" && "${paths.join('" "')}" ${words}`,
}

/** A hook that runs a script with Node or Electron. `paths` are those two, and `words` need no quoting. */
export const nodeHook = (shell: HookShell, paths: string[], words: string) => ({
  type: 'command',
  command: LINES[shell](paths, words),
  ...(shell === 'powershell' && { shell }),
})
