// When an agent can go back to one of the user's messages, and what the user is told of that beforehand.
import type { AgentInfo } from '../agent/info'
import { isBusy, isClaude } from '../agent/status'
import { listed } from '../changes/messages'
import { cannotRewind } from '../formats/claude/versions'

export interface RewindPreview {
  /** Names the message for `rewind` and `fork`. Unlike its entry's id, it outlasts a log that is loaded afresh. */
  turnId: string
  /** How many of the user's messages are left behind, this one included. */
  messageCount: number
  imageCount: number
  /** The titles of the tasks that leave the list, that go back to how they were, and that stay as others changed them. */
  tasks: Record<'dropped' | 'reset' | 'staying', string[]>
  /** Other agents may be on the list. */
  isShared: boolean
  /** Its terminal has text that was never sent, which a rewind loses. */
  hasTypedText: boolean
}

/** What the user typed of a message. The log has a line for each image beside that. */
export const wordsOf = (logged: string) => logged.replace(/^(\[image\](\n|$))+|(\n\[image\])+$/g, '')

export const tooOldToRewind = (version: string) =>
  `Claude Code ${version} cannot go back to a message. Update it first.`

/** Why none of the agent's messages offers a rewind. */
export function whyNoRewind(agent: AgentInfo): string | undefined {
  const { version = '' } = agent.facts
  if (agent.isDemo) return 'A demo cannot be rewound.'
  if (agent.isAttached) return 'A background session cannot be rewound.'
  if (!isClaude(agent)) return `${agent.name} is not a Conversation or a Terminal. Only those can be rewound.`
  return cannotRewind(version) ? tooOldToRewind(version) : agent.cannotResume
}

/** Why a rewind, or a fork, must wait. */
export function whyNotNow(agent: AgentInfo, isFork: boolean): string | undefined {
  const { name, status, session, team, isConnected } = agent
  if (isBusy(status) || (isConnected && session?.backgroundWork))
    return `${name} is at work. Wait for it, or interrupt it.`
  if (team && isFork) return `${name} leads a team, which cannot be forked.`
  return team && isConnected ? `${name} leads a team, which a rewind would end. Stop the agent first.` : undefined
}

/** For an agent whose conversation has gone back while these files have not. */
export const stillOnDisk = (paths: string[]) =>
  `The user has gone back to this point of the conversation. Changes that you made after it, and no longer remember, are still on disk in: ${listed(paths)}.`
