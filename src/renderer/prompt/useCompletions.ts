import { useEffect, useState } from 'react'
import type { AgentInfo } from '../../core/protocol/requests'
import type { SlashCommand } from '../../core/agent/facts'
import { ask } from '../state/host'

export interface Completion {
  label: string
  description?: string
  hint?: string
  /** The draft up to the caret, once this is picked. */
  upToCaret: string
  /** A folder, whose files are offered next. */
  leadsOn?: boolean
}

/** Claude Code lists commands that only its own server sends. */
const INTERNAL = '__'

/** The exact one, then by prefix, then by any part. */
function commandsFor(draft: string, commands: SlashCommand[]): Completion[] {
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
const MENTION = /(?<=^|\s)@(?:"([^"\n]*)|([^\s"]*))$/

function pathCompletion(before: string, path: string): Completion {
  const leadsOn = path.endsWith('/')
  // Unquoted, a mention ends at a space, and loses all after its last ASCII letter or digit.
  const quote = /\s/.test(path) || !/[\w/]$/.test(path) ? '"' : ''
  return { label: path, leadsOn, upToCaret: `${before}@${quote}${path}${leadsOn ? '' : `${quote} `}` }
}

function usePaths(agentId: string, typed: string | undefined): string[] {
  const [paths, setPaths] = useState<string[]>([])
  useEffect(() => {
    let isLatest = true
    if (typed !== undefined)
      ask({ type: 'complete-path', agentId, typed }).then(
        (found) => isLatest && setPaths(found),
        () => {},
      )
    return () => void (isLatest = false)
  }, [agentId, typed])
  // Until the answer comes, those of the last one that still fit keep the list from blinking.
  return typed === undefined
    ? []
    : paths
        .filter((path) => path !== typed || !path.endsWith('/'))
        .filter((path) => path.toLowerCase().includes(typed.toLowerCase()))
}

/** What the draft may go on with at `caret`. With no caret, nothing is offered. */
export function useCompletions({ id, commands }: AgentInfo, draft: string, caret: number | undefined) {
  const mention = caret === undefined ? null : MENTION.exec(draft.slice(0, caret))
  const paths = usePaths(id, mention?.[1] ?? mention?.[2])
  if (mention)
    return { title: 'Files', completions: paths.map((path) => pathCompletion(draft.slice(0, mention.index), path)) }
  return { title: 'Slash commands', completions: caret === draft.length ? commandsFor(draft, commands) : [] }
}
