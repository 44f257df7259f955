// What a tab is shown as until the user names it.
import type { AgentFold } from '../../core/agent/fold'
import { clip, oneLine } from '../../core/text'
import type { ClaudeTab } from '../storage/tab-format'
import { defaultName } from './new-tabs'

const MAX_TITLE = 60
const ATTACHMENTS = /^(\s*\[(image|Image #\d+)\])+/

/** Whether the tab has only the name that it got from its folder, with a number after it or not. */
export function isUnnamed({ name, options, isNamed, member, logPath }: ClaudeTab): boolean {
  return !isNamed && !member && !logPath && [name, name.replace(/ \(\d+\)$/, '')].includes(defaultName(options))
}

/** Claude Code's title for the session, or else the first line of its first prompt. `unsent` may become that prompt. */
export function titleIn({ facts, log }: AgentFold, unsent: string | undefined): string | undefined {
  const text = facts.chosenTitle || facts.madeTitle || (log.firstPrompt ?? unsent ?? '')
  const [line = ''] = text.slice(0, 1_000).replace(ATTACHMENTS, '').trim().split('\n', 1)
  return clip(oneLine(line), MAX_TITLE) || undefined
}
