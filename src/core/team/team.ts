// A team's members, from its `config.json` and from its lead's records.
import { asNumber, asText, defined, objectsIn, type JsonObject } from '../json'
import { LEAD } from './mail'

export interface Member {
  name: string
  /** Its agent type. */
  role?: string
  /** What the lead started it for. */
  job?: string
  model?: string
  color?: string
  /** When it joined, if it has a process and a transcript of its own. */
  ownProcessSince?: number
  /** Only a teammate with a process of its own says this of itself. */
  isActive?: boolean
  hasLeft?: boolean
}

/** All who were ever seen in a team. It outlives the team's folder, which Claude Code deletes. */
export interface KnownTeam {
  name: string
  members: Member[]
}

/** `left`: it is gone from a team that goes on. `unknown`: none of its records can be read. */
export type MemberState = 'working' | 'needs-you' | 'idle' | 'ended' | 'left' | 'unknown'

export interface Team {
  name: string
  members: (Member & { state: MemberState; action?: string })[]
}

/** Undefined for a file that is missing or half written. */
export function membersIn({ members }: JsonObject): Member[] | undefined {
  if (!Array.isArray(members)) return undefined
  return objectsIn(members).flatMap(
    ({ name, agentType, model, color, isActive, backendType = 'in-process', joinedAt }) => {
      if (typeof name !== 'string') return []
      const flag = typeof isActive === 'boolean' ? isActive : undefined
      const ownProcessSince = backendType === 'in-process' ? undefined : (asNumber(joinedAt) ?? 0)
      return [
        defined({
          name,
          role: asText(agentType),
          model: asText(model),
          color: asText(color),
          ownProcessSince,
          isActive: flag,
        }),
      ]
    },
  )
}

/** `present` is what the team's file holds, if there is one. `recorded` is what the lead's records say. */
export function mergeMembers(known: Member[], present: Member[] | undefined, recorded: Member[]): Member[] {
  const byName = new Map<string, Member>([[LEAD, { name: LEAD }]])
  for (const member of [...known, ...recorded, ...(present ?? [])]) {
    byName.set(member.name, { ...byName.get(member.name), ...defined(member), isActive: undefined })
  }
  return [...byName.values()].map((member) => {
    const listed = present?.find(({ name }) => name === member.name)
    const hasLeft = present && member.name !== LEAD ? !listed : member.hasLeft
    return defined({ ...member, isActive: listed?.isActive, hasLeft: hasLeft || undefined })
  })
}
