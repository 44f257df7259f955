import { shellWord } from '../../core/text'
import { INSTALLER } from './far-installer'

export const OLDEST_NODE = 20
/** Version managers make profiles slow, but one that never ends must not hold the connection for ever. */
const LOGIN_SHELL_LIMIT_SECONDS = 8

/**
 * What `sh` runs on the far machine. It is one compound command, so that `sh` has read all of it before any of it
 * runs, and later input is left for Node. It reports in lines of `MARKER WORD DETAIL`:
 *
 * - `started`, on standard error too, where it marks the end of the banners
 * - `no-node [OLDER VERSION]`, `unsupported PLATFORM` or `not-installed CODE MESSAGE`, and ends
 * - `send PLATFORM`, and reads the bundle
 * - `ready`, after which every byte is the relay's
 */
export function farScript(marker: string, hash: string): string {
  // This line is valid in fish and csh too. Running `node` first wakes a version manager that loads lazily.
  const whereIsNode = `node -v; sh -c 'echo; echo "${marker} $(command -v node)"'`

  return `{
say() { printf '\\n%s %s\\n' ${marker} "$*"; }

accept_node() {
  [ -x "$1" ] || return 1
  facts=$("$1" -p '"\\n${marker} " + process.versions.node + " " + process.platform + "-" + process.arch' </dev/null | marked)
  [ -n "$facts" ] || return 1
  version=\${facts% *}
  [ "\${version%%.*}" -ge ${OLDEST_NODE} ] || return 1
  node=$1
  platform=\${facts#* }
}

# Stops at the first marked line, since a daemon that a profile starts may hold the pipe open for ever.
marked() {
  while read -r first rest; do
    if [ "$first" = ${marker} ]; then printf '%s\\n' "$rest"; return; fi
  done
}

ask_login_shell() {
  "\${SHELL:-sh}" "$1" ${shellWord(whereIsNode)} &
  shell=$!
  (trap 'kill $!; exit' TERM; sleep ${LOGIN_SHELL_LIMIT_SECONDS} & wait; kill -9 $shell) >/dev/null &
  timer=$!
  wait $shell
  kill $timer
  say
}

find_node() {
  accept_node "$(command -v node)" && return
  # A login bash may skip .bashrc, csh refuses -l beside other flags, and an interactive shell may turn into tmux.
  for flags in -ilc -ic -lc; do
    if accept_node "$(ask_login_shell $flags </dev/null 2>/dev/null | marked)"; then
      export PATH="\${node%/*}:$PATH"
      return
    fi
  done
  return 1
}

say started
say started >&2
version=
find_node || { say no-node "$version"; exit 1; }
case $platform in win32-*) say unsupported "$platform"; exit 1 ;; esac
bundle="$HOME/.taskdeck/${hash}-$platform"
# The folder's time says when the bundle was last used.
touch -c "$bundle" 2>/dev/null
if [ ! -f "$bundle/out/main/relay.cjs" ]; then
  say send "$platform"
  "$node" -e ${shellWord(INSTALLER)} "$bundle" ${marker} || exit 1
fi
say ready
exec "$node" "$bundle/out/main/relay.cjs"
}
`
}
