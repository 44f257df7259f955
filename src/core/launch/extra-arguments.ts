// Arguments of the person's own, which go on a command line beside ours.
import { join } from 'shlex'
import { messageOf } from '../text'
import { splitWords } from '../words'

const SYSTEM_PROMPT_FLAG = '--append-system-prompt'
const SESSION = 'Taskdeck chooses the session itself'
const STREAM = 'Taskdeck sets up the input and output itself'

/** Flags that we refuse, since a tab would then show something other than what its agent does. */
const REFUSED: [flags: string[], why: string][] = [
  [['--session-id', '--resume', '-r', '--continue', '-c', '--fork-session', '--from-pr'], SESSION],
  [['--no-session-persistence'], 'a tab is restored from its transcript'],
  [['--print', '-p', '--input-format', '--output-format', '--permission-prompt-tool'], STREAM],
  [['--settings'], 'Claude Code takes only one, and Taskdeck needs it; use a settings file'],
  [['--worktree', '-w'], 'use the Worktree field, or taskdeck --worktree'],
  [['--'], "Taskdeck's own arguments come after these"],
]

export interface ExtraArguments {
  args: string[]
  /** The user's `--append-system-prompt`. Claude Code keeps only the last one, so ours and theirs must be joined. */
  systemPrompt?: string
}

/** Throws, with the cause, if the line cannot be used. */
export function readExtraArguments(line = '', platform: string): ExtraArguments {
  const words = splitWords(line, platform).flatMap((word) => word.split(new RegExp(`(?<=^${SYSTEM_PROMPT_FLAG})=`)))
  if (words[0]?.startsWith('-') === false) throw new Error(`they must start with a flag, and "${words[0]}" is none`)
  if (line.includes('\0')) throw new Error('they hold a null character')
  for (const [flag = ''] of words.map((word) => word.split('='))) {
    const why = REFUSED.find(([flags]) => flags.includes(flag))?.[1]
    if (why) throw new Error(`${flag} cannot be among them: ${why}`)
  }
  const at = words.lastIndexOf(SYSTEM_PROMPT_FLAG)
  return at === -1 ? { args: words } : { args: words.toSpliced(at, 2), systemPrompt: words[at + 1] }
}

export function faultOfExtraArguments(line: string, platform: string): string | undefined {
  try {
    return void readExtraArguments(line, platform)
  } catch (error) {
    return messageOf(error)
  }
}

/** The same arguments, less any that would skip permission prompts. */
export function withoutBypass(line = '', platform: string): string | undefined {
  const words = splitWords(line, platform)
  const isBypass = (word: string, at: number) =>
    /^--(allow-)?dangerously-skip-permissions$|^(--permission-mode=)?bypassPermissions$/.test(word) ||
    (word === '--permission-mode' && words[at + 1] === 'bypassPermissions')
  return join(words.filter((word, at) => !isBypass(word, at))) || undefined
}
