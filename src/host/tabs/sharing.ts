import { basename } from 'node:path'
import type { AgentInfo } from '../../core/agent/info'
import { isBusy } from '../../core/agent/status'
import { sameJson } from '../../core/json'
import type { Attendance, Task, TaskList } from '../../core/tasks/model'
import { LEAD } from '../../core/team/mail'
import type { Link } from '../lists/link'
import { OutsideSessions, type OutsideSession } from '../sessions/outside-sessions'
import type { Session } from '../sessions/session'
import type { Tab } from './tab'

/** An agent on a list that others can be on too. */
interface Sharer {
  info: AgentInfo
  session: Session
  link: Link
}

const listOn = (key: string, lists: TaskList[]) => lists.find((list) => list.current && list.key === key)
const sessionsOf = ({ link, session }: Sharer) => listOn(link.key, session.tasks.lists)?.linkedAgents ?? []
const nameOf = ({ running }: OutsideSession) => `${basename(running.folder)} (started elsewhere)`

/** Whether an agent may be at work, listed under its name and under each session that it has had on its list. */
function attendanceOf(sharer: Sharer): Attendance {
  const { info, session } = sharer
  const names = session.owner.memberId ? [] : [info.name]
  return [...names, ...sessionsOf(sharer)].map((who) => [who, session.tasks.activity.mayBeWorking])
}

/** The tasks that a list's own agent began, under that agent's name. */
function claimedOn(list: TaskList | undefined, agentName: string): Task[] {
  return (list?.tasks ?? []).flatMap(({ claim, ...task }) =>
    claim && list?.linkedAgents.includes(claim.sessionId) ? { ...task, claim: { ...claim, agentName } } : [],
  )
}

function endedSessions(sharer: Sharer, neighbours: Sharer[], running: OutsideSession[] | undefined): string[] {
  if (!running) return []
  const isThere = ({ info }: Sharer) => info.isConnected || info.isLoading || info.cannotResume
  const living = [
    ...[sharer, ...neighbours.filter(isThere)].flatMap(sessionsOf),
    ...running.map((outside) => outside.running.sessionId),
  ]
  const { tasks = [] } = listOn(sharer.link.key, sharer.session.tasks.lists) ?? {}
  const claimers = tasks.flatMap(({ status, claim }) => (status === 'in_progress' && claim?.sessionId) || [])
  return [...new Set(claimers)].filter((sessionId) => !living.includes(sessionId))
}

/** Who else is on an agent's list. `inTabs` are the main agents of its Claude folder. */
function surroundingsOf(sharer: Sharer, inTabs: Sharer[], running: OutsideSession[] | undefined) {
  const { key, scope } = sharer.link
  const neighbours = inTabs.filter(({ session, link }) => session.id !== sharer.session.id && link.key === key)
  const outside = withoutTab(running, [sharer, ...inTabs])
  const ended = endedSessions(sharer, neighbours, running)
  const attendance: Attendance = [
    ...[sharer, ...neighbours].flatMap(attendanceOf),
    ...outside.map(({ running }): Attendance[number] => [running.sessionId, running.status !== 'idle']),
    ...ended.map((sessionId): Attendance[number] => [sessionId, false]),
  ]
  return {
    others: [...neighbours.map(({ info }) => info.name), ...outside.filter(({ link }) => link.key === key).map(nameOf)],
    endedSessions: ended,
    attendance: scope === 'namespace' ? attendance : [],
    isAnyWorking:
      neighbours.some(({ info }) => isBusy(info.status)) ||
      // A session whose list we cannot tell could be on this one.
      outside.some(({ link, running }) => (link.key === key || !link.isCertain) && running.status !== 'idle'),
  }
}

const ALONE = { others: [], endedSessions: [], attendance: [], isAnyWorking: false }

const withoutTab = (running: OutsideSession[] = [], inTabs: Sharer[]) =>
  running.filter((outside) => !inTabs.some(({ session }) => session.id === outside.running.sessionId))

/** Tells each agent on a shared list who else is on it, whether any of them is at work, and who began what. */
export class Sharing {
  /** By Claude folder. */
  readonly #outside = new Map<string, OutsideSessions>()
  /** The lists and names that each agent's claims were last taken from. Taking them costs a pass over every task. */
  #attributedFrom = new Map<string, unknown[]>()
  #state: 'settled' | 'due' | 'closed' = 'settled'

  constructor(private readonly tabs: { all: Tab[]; touch(agentId?: string): void }) {}

  /** Updates in a microtask, before any timer, so no client hears of one agent's change without its effect on the others. */
  readonly updateSoon = (): void => {
    if (this.#state !== 'settled') return
    this.#state = 'due'
    queueMicrotask(() => {
      if (this.#state === 'closed') return
      this.#state = 'settled'
      this.#update()
    })
  }

  close(): void {
    this.#state = 'closed'
    this.#watch(new Set())
  }

  #update(): void {
    const sharers = this.tabs.all.flatMap((tab): Sharer | [] => {
      const session = tab.source.claude?.session
      const link = session?.linked.link
      return session && link && link.scope !== 'session' ? { info: tab.info, session, link } : []
    })
    const mainIn = (folder: string) =>
      sharers.filter(({ session: { owner } }) => owner.claudeFolder === folder && !owner.memberId)
    this.#watch(new Set(sharers.map(({ session }) => session.owner.claudeFolder)))
    this.#attributedFrom = new Map(sharers.map(({ info: { id } }) => [id, this.#attributedFrom.get(id) ?? []]))
    for (const tab of this.tabs.all) {
      const session = tab.source.claude?.session
      const sharer = sharers.find(({ info }) => info.id === tab.id)
      if (session) this.#tell(tab, session, sharer, mainIn(session.owner.claudeFolder))
    }
    for (const [folder, outside] of this.#outside) {
      const inTabs = mainIn(folder)
      const isBeside = ({ link }: OutsideSession) =>
        link.scope === 'namespace' && inTabs.some((sharer) => sharer.link.key === link.key)
      outside.follow(withoutTab(outside.all, inTabs).filter(isBeside))
    }
  }

  #tell(tab: Tab, { tasks, linked, team, owner }: Session, sharer: Sharer | undefined, inTabs: Sharer[]): void {
    const { lists } = tasks
    const outside = this.#outside.get(owner.claudeFolder)
    const { isAnyWorking, attendance, ...otherAgents } = sharer ? surroundingsOf(sharer, inTabs, outside?.all) : ALONE
    // A teammate of whom we have no record may be at work.
    const hasUnseen = team.isCurrent && tab.info.team?.members.some(({ state }) => state === 'unknown') === true
    tasks.setOthers(isAnyWorking || hasUnseen, attendance, Date.now())
    if (sharer?.link.scope === 'namespace' && !sharer.info.isLoading) this.#attribute(sharer, inTabs, outside)
    if (lists === tasks.lists && sameJson(linked.otherAgents, otherAgents)) return
    linked.otherAgents = otherAgents
    this.tabs.touch(tab.id)
  }

  #attribute({ info, session, link: { key } }: Sharer, inTabs: Sharer[], outside: OutsideSessions | undefined): void {
    const nameIn = (sharer: Sharer) =>
      (sharer.session.team.knownTeam?.members.length ?? 0) > 1 ? LEAD : sharer.info.name
    const sources = [
      ...inTabs.map((sharer) => [listOn(key, sharer.session.tasks.lists), nameIn(sharer)] as const),
      ...[...(outside?.work.values() ?? [])].map((work) => [listOn(key, work.reader.lists), nameOf(work)] as const),
    ]
    const inputs = [session.tasks.lists, ...sources.flat()]
    const before = this.#attributedFrom.get(info.id)
    if (before?.length === inputs.length && before.every((input, index) => input === inputs[index])) return
    this.#attributedFrom.set(info.id, inputs)
    session.tasks.attribute(
      key,
      sources.flatMap(([list, name]) => claimedOn(list, name)),
    )
  }

  #watch(claudeFolders: Set<string>): void {
    for (const folder of claudeFolders) {
      if (!this.#outside.has(folder)) this.#outside.set(folder, new OutsideSessions(folder, this.updateSoon))
    }
    for (const [folder, outside] of this.#outside) {
      if (claudeFolders.has(folder)) continue
      outside.stop()
      this.#outside.delete(folder)
    }
  }
}
