import { basename } from 'node:path'
import { isBusy } from '../../core/agent/status'
import { sameJson } from '../../core/json'
import type { Attendance, Task, TaskList } from '../../core/tasks/model'
import { LEAD } from '../../core/team/mail'
import type { OtherAgents } from '../sources/claude/session-info'
import type { ClaudeAgent } from '../sources/claude/claude-source'
import { OutsideSessions, type OutsideSession } from '../sessions/outside-sessions'

const ALONE = { others: [], endedSessions: [], isAnyWorking: false, attendance: [] }

const linkOf = ({ session }: ClaudeAgent) => session.linked.link
const listOn = (key: string | undefined, lists: TaskList[]) => lists.find((list) => list.current && list.key === key)
const nameOf = ({ running }: OutsideSession) => `${basename(running.folder)} (started elsewhere)`

/** Under its name, and under each session that it has had on its list. */
function attendanceOf(agent: ClaudeAgent): Attendance {
  const { name, session, memberId } = agent
  const sessions = listOn(linkOf(agent)?.key, session.tasks.lists)?.linkedAgents ?? []
  return [...(memberId ? [] : [name]), ...sessions].map((who) => [who, session.tasks.activity.mayBeWorking])
}

/** The tasks that a list's own agent began, under that agent's name. */
function claimedOn(list: TaskList | undefined, agentName: string): Task[] {
  return (list?.tasks ?? []).flatMap(({ claim, ...task }) =>
    claim && list?.linkedAgents.includes(claim.sessionId) ? { ...task, claim: { ...claim, agentName } } : [],
  )
}

/** Tells each agent on a shared list who else is on it, whether any of them is at work, and who began what. */
export class Sharing {
  readonly #outsideSessions = new Map<string, OutsideSessions>()
  /** What each agent was last told of the others' work. */
  readonly #told = new WeakMap<ClaudeAgent, unknown[]>()

  constructor(private readonly changed: (agentId?: string) => void) {}

  update(agents: ClaudeAgent[]): void {
    const sharing = agents.filter((agent) => (linkOf(agent)?.scope ?? 'session') !== 'session')
    this.#watch(new Set(sharing.map(({ claudeFolder }) => claudeFolder)))
    for (const agent of agents) {
      const { tasks } = agent.session
      const { lists } = tasks
      const tabs = sharing.filter((other) => other.claudeFolder === agent.claudeFolder && !other.memberId)
      const { isAnyWorking, attendance, ...otherAgents } = sharing.includes(agent) ? this.#around(agent, tabs) : ALONE
      // A teammate of whom we have no record may be at work.
      const hasUnseen =
        agent.session.team.isCurrent && agent.info.team?.members.some(({ state }) => state === 'unknown')
      tasks.setOthers(isAnyWorking || hasUnseen === true, attendance, Date.now())
      if (linkOf(agent)?.scope === 'namespace' && !agent.session.isLoading) this.#attribute(agent, tabs)
      if (lists === tasks.lists && sameJson(agent.otherAgents, otherAgents)) continue
      agent.otherAgents = otherAgents
      this.changed(agent.id)
    }
    for (const [folder, outsideSessions] of this.#outsideSessions) {
      const tabs = sharing.filter(({ claudeFolder, memberId }) => claudeFolder === folder && !memberId)
      const isBeside = ({ link }: OutsideSession) =>
        link.scope === 'namespace' && tabs.some((tab) => linkOf(tab)?.key === link.key)
      outsideSessions.follow(this.#withoutTab(folder, tabs).filter(isBeside))
    }
  }

  #withoutTab(claudeFolder: string, tabs: ClaudeAgent[]): OutsideSession[] {
    const all = this.#outsideSessions.get(claudeFolder)?.all ?? []
    return all.filter(({ running }) => !tabs.some(({ session }) => session.id === running.sessionId))
  }

  #around(
    agent: ClaudeAgent,
    neighbours: ClaudeAgent[],
  ): OtherAgents & { isAnyWorking: boolean; attendance: Attendance } {
    const key = linkOf(agent)?.key
    const tabs = neighbours.filter((other) => other.session.id !== agent.session.id && linkOf(other)?.key === key)
    const outsideSessions = this.#withoutTab(agent.claudeFolder, [agent, ...neighbours])
    // A session whose list we cannot tell could be on this one.
    const possible = outsideSessions.filter(({ link }) => link.key === key || !link.isCertain)
    const endedSessions = this.#ended(agent, tabs)
    const attendance: Attendance = [
      ...[agent, ...tabs].flatMap(attendanceOf),
      ...outsideSessions.map(({ running }): Attendance[number] => [running.sessionId, running.status !== 'idle']),
      ...endedSessions.map((sessionId): Attendance[number] => [sessionId, false]),
    ]
    return {
      others: [...tabs.map(({ name }) => name), ...outsideSessions.filter(({ link }) => link.key === key).map(nameOf)],
      endedSessions,
      attendance: linkOf(agent)?.scope === 'namespace' ? attendance : [],
      isAnyWorking:
        tabs.some(({ info }) => isBusy(info.status)) || possible.some(({ running }) => running.status !== 'idle'),
    }
  }

  #ended(agent: ClaudeAgent, tabs: ClaudeAgent[]): string[] {
    const outsideSessions = this.#outsideSessions.get(agent.claudeFolder)
    const key = linkOf(agent)?.key
    const open = listOn(key, agent.session.tasks.lists)?.tasks.filter(({ status }) => status === 'in_progress') ?? []
    const isThere = ({ info }: ClaudeAgent) => info.isConnected || info.isLoading || info.cannotResume !== null
    const living = [
      ...[agent, ...tabs.filter(isThere)].flatMap(
        ({ session }) => listOn(key, session.tasks.lists)?.linkedAgents ?? [],
      ),
      ...(outsideSessions?.all?.map(({ running }) => running.sessionId) ?? []),
    ]
    const claimers = new Set(open.flatMap(({ claim }) => claim?.sessionId ?? []))
    return outsideSessions?.all ? [...claimers].filter((sessionId) => !living.includes(sessionId)) : []
  }

  #attribute(agent: ClaudeAgent, tabs: ClaudeAgent[]): void {
    const { tasks } = agent.session
    const key = linkOf(agent)?.key ?? ''
    const outside = [...(this.#outsideSessions.get(agent.claudeFolder)?.work.values() ?? [])]
    const nameIn = ({ session, name }: ClaudeAgent) => ((session.team.knownTeam?.members.length ?? 0) > 1 ? LEAD : name)
    const sources = [
      ...tabs.map((tab) => [listOn(key, tab.session.tasks.lists), nameIn(tab)] as const),
      ...outside.map((work) => [listOn(key, work.reader.lists), nameOf(work)] as const),
    ]
    const inputs = [tasks.lists, ...sources.flat()]
    const told = this.#told.get(agent)
    if (told?.length === inputs.length && told.every((input, index) => input === inputs[index])) return
    this.#told.set(agent, inputs)
    tasks.attribute(
      key,
      sources.flatMap(([list, name]) => claimedOn(list, name)),
    )
  }

  #watch(claudeFolders: Set<string>): void {
    for (const folder of claudeFolders) {
      if (!this.#outsideSessions.has(folder))
        this.#outsideSessions.set(folder, new OutsideSessions(folder, () => this.changed()))
    }
    for (const [folder, outsideSessions] of this.#outsideSessions) {
      if (claudeFolders.has(folder)) continue
      outsideSessions.stop()
      this.#outsideSessions.delete(folder)
    }
  }
}
