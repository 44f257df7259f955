import { useCallback } from 'react'
import type { SlashCommand } from '../../core/agent/facts'
import { holdsText } from '../../core/text'
import { useLatestAnswer } from '../common/useLatestAnswer'

export interface Completion {
  label: string
  description?: string
  hint?: string
  /** The draft up to the caret, once this is picked. */
  upToCaret: string
  /** A folder, whose files are offered next. */
  leadsOn?: boolean
}

/** The prefix of commands that Claude Code lists, but that only its own server sends. */
const INTERNAL = '__'

/** The slash commands that match: the exact one first, then by prefix, then by any part. */
function commandsFor(draft: string, commands: SlashCommand[] = []): Completion[] {
  const typed = /^\/(\S*)$/.exec(draft)?.[1]?.toLowerCase()
  if (typed === undefined) return []
  const rank = (name: string) => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2)
  return commands
    .filter(({ name }) => name.toLowerCase().includes(typed) && !name.startsWith(INTERNAL))
    .sort((a, b) => rank(a.name) - rank(b.name) || a.name.localeCompare(b.name))
    .map(({ name, description, argumentHint: hint }) => ({
      label: `/${name}`,
      description,
      hint,
      upToCaret: `/${name} `,
    }))
}

/** Claude Code reads `@path`, and `@"a path"` for one with spaces. */
const MENTION = /(?<=^|\s)@(?:"((?:[^"\n]|"(?=[\w/]))*)|([^\s"]\S*|))$/

function pathCompletion(before: string, path: string): Completion {
  const leadsOn = path.endsWith('/')
  // Unquoted, a mention ends at a space, and loses all after its last ASCII letter or digit.
  const quote = /\s|^"/.test(path) || !/[\w/]$/.test(path) ? '"' : ''
  // In a mention, `#` begins a range of lines, and nothing escapes it or a quote.
  const canAttach = !/[#\p{Cc}]/u.test(path) && !(quote && path.includes('"'))
  if (!canAttach && !leadsOn)
    return {
      label: path,
      description: 'Named, for the agent to read: it cannot be attached',
      upToCaret: `${before}${JSON.stringify(path)} `,
    }
  return { label: path, leadsOn, upToCaret: `${before}@${quote}${path}${leadsOn ? '' : `${quote} `}` }
}

export interface Offers {
  /** Gives the paths that what is typed could go on to. It must stay the same function while it gives the same. */
  findPaths: (typed: string) => Promise<string[]>
  commands?: SlashCommand[]
}

function usePaths(findPaths: Offers['findPaths'], typed: string | undefined): string[] {
  const complete = useCallback(
    async () => (typed === undefined ? undefined : findPaths(typed).catch(() => undefined)),
    [findPaths, typed],
  )
  const paths = useLatestAnswer(complete) ?? []
  if (typed === undefined) return []
  // Until the answer comes, show the earlier paths that still fit, so that the list does not blink.
  return paths.filter((path) => holdsText(path, typed) && !(path === typed && path.endsWith('/')))
}

/** What the draft may go on with at `caret`. With no caret, nothing is offered. */
export function useCompletions({ findPaths, commands }: Offers, draft: string, caret: number | undefined) {
  const mention = caret === undefined ? null : MENTION.exec(draft.slice(0, caret))
  const paths = usePaths(findPaths, mention?.[1] ?? mention?.[2])
  if (mention)
    return { title: 'Files', completions: paths.map((path) => pathCompletion(draft.slice(0, mention.index), path)) }
  return { title: 'Slash commands', completions: caret === draft.length ? commandsFor(draft, commands) : [] }
}
