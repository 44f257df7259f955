import { basename } from 'node:path'
import type { AgentInfo } from '../../core/agent/info'
import { isBusy } from '../../core/agent/status'
import { sameJson } from '../../core/json'
import type { Renames } from '../../core/steering/owner-names'
import { MAIN_AGENTS, type Attendance, type Task, type TaskList } from '../../core/tasks/model'
import { LEAD, teammateId } from '../../core/team/mail'
import type { Link } from '../lists/link'
import { OutsideSessions, type OutsideSession } from '../sessions/outside-sessions'
import type { Session } from '../sessions/session'
import type { Tab } from './tab'

/** An agent on a list that others can be on too. */
interface Sharer {
  info: AgentInfo
  names: string[]
  session: Session
  link: Link
}

type Attendee = Attendance[number]

const listOn = (key: string, lists: TaskList[]) => lists.find((list) => list.current && list.key === key)
const sessionsOf = ({ link, session }: Sharer) => listOn(link.key, session.tasks.lists)?.linkedAgents ?? []
const nameOf = ({ running }: OutsideSession) => `${basename(running.folder)} (started elsewhere)`

/** Whether an agent may be at work, under its name and each session that it has had on its list, and its teammates. */
function attendanceOf(sharer: Sharer): Attendance {
  const { info, session } = sharer
  const { mayMainBeWorking, teammatesAtWork } = session.tasks.activity
  const names = session.owner.memberId ? [] : sharer.names
  return [
    ...[...names, ...sessionsOf(sharer), MAIN_AGENTS].map((who): Attendee => [who, mayMainBeWorking]),
    ...teammatesAtWork,
    ...unseenTeammates(info, session).map(({ name }): Attendee => [teammateId(name), true]),
  ]
}

/** A teammate of whom we have no record may be at work. */
const unseenTeammates = ({ team }: AgentInfo, session: Session) =>
  (session.team.isCurrent ? team?.members.filter(({ state }) => state === 'unknown') : undefined) ?? []

/** A lead's process is busy whenever a teammate is, so for a team only its records can tell who is at work. */
function attendanceOutside({ running, link }: OutsideSession, key: string, sessions?: OutsideSessions): Attendance {
  const activity = sessions?.work.get(running.sessionId)?.reader.activity
  const { teammatesAtWork = [], mayMainBeWorking = true } = activity?.teammates.size ? activity : {}
  const isAtWork = running.status !== 'idle' && mayMainBeWorking
  return [[running.sessionId, isAtWork], [MAIN_AGENTS, isAtWork && mayBeOn(key, link)], ...teammatesAtWork]
}

/** A session whose list we cannot tell could be on any. */
const mayBeOn = (key: string, link: Link) => link.key === key || !link.isCertain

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
function surroundingsOf(sharer: Sharer, inTabs: Sharer[], sessions: OutsideSessions | undefined) {
  const { key, scope } = sharer.link
  const neighbours = inTabs.filter(({ session, link }) => session.id !== sharer.session.id && link.key === key)
  const outside = withoutTab(sessions?.all, [sharer, ...inTabs])
  const ended = endedSessions(sharer, neighbours, sessions?.all)
  const attendance: Attendance = [
    ...[sharer, ...neighbours].flatMap(attendanceOf),
    ...outside.flatMap((session) => attendanceOutside(session, key, sessions)),
    ...ended.map((sessionId): Attendee => [sessionId, false]),
  ]
  const isAnyWorking =
    unseenTeammates(sharer.info, sharer.session).length > 0 ||
    neighbours.some(({ info }) => isBusy(info.status)) ||
    outside.some(({ link, running }) => mayBeOn(key, link) && running.status !== 'idle')
  return {
    others: [...neighbours.map(({ info }) => info.name), ...outside.filter(({ link }) => link.key === key).map(nameOf)],
    endedSessions: ended,
    // A team's own records tell who is at work on its list, unless someone that they do not show may be.
    attendance: scope === 'namespace' || isAnyWorking ? attendance : [],
    isAnyWorking,
  }
}

/** The former names of the agents on a tab's list. A name that a teammate has too is the teammate's. */
function renamesFor(tab: Tab, inTabs: Sharer[]): Renames {
  const members = tab.source.claude?.session.team.knownTeam?.members.map(({ name }) => name) ?? []
  const neighbours = inTabs.filter(({ info, link }) => info.id !== tab.id && link.key === tab.listKey)
  return [tab, ...neighbours].flatMap(({ names: [name = '', ...formerNames] }) =>
    formerNames.flatMap((former): Renames => (members.includes(former) ? [] : [[former, name]])),
  )
}

const ALONE = { others: [], endedSessions: [], attendance: [], isAnyWorking: false }

const withoutTab = (running: OutsideSession[] = [], inTabs: Sharer[]) =>
  running.filter((outside) => !inTabs.some(({ session }) => session.id === outside.running.sessionId))

const areSame = (a: unknown[] = [], b: unknown[] = []) => a.length === b.length && a.every((item, at) => item === b[at])

/** All that `Sharing` reads of one tab. Empty if it has closed, or is on its own, with no run, and was never renamed. */
function signsOf(tab: Tab | undefined): unknown[] {
  const session = tab?.source.claude?.session
  if (!session) return []
  const isAlone = (session.linked.link?.scope ?? 'session') === 'session' && !session.team.isCurrent
  const ofRun = tab.run ? [tab.run.attendance.join(), session.tasks.activity.mayMainBeWorking, tab.listKey] : []
  if (isAlone) return [...ofRun, ...(tab.formerNames.length > 0 ? tab.names : [])]
  const { status, isConnected, isLoading, cannotResume, team } = tab.info
  const { id, tasks, linked } = session
  const ofInfo = [
    ...tab.names,
    status,
    isConnected,
    isLoading,
    cannotResume,
    team?.members.map(({ state }) => state).join(),
  ]
  const { mayBeWorking, attendance } = tasks.activity
  return [...ofRun, ...ofInfo, id, linked, linked.link?.key, tasks.lists, mayBeWorking, attendance.join()]
}

/** Tells each agent on a shared list who else is on it, whether any of them is at work, and who began what. */
export class Sharing {
  /** By Claude folder. */
  readonly #outside = new Map<string, OutsideSessions>()
  /** The lists and names that each agent's claims were last taken from. Taking them costs a pass over every task. */
  readonly #attributedFrom = new Map<string, unknown[]>()
  /** Most changes of a tab are only more output, and an update costs a pass over every pair of agents. */
  readonly #signs = new Map<string, unknown[]>()
  /** The tabs that changed in this tick. `undefined` stands for the outside sessions. */
  readonly #touched = new Set<string | undefined>()
  #isClosed = false

  constructor(private readonly tabs: { all: Tab[]; touch(agentId: string): void }) {}

  /** Updates in a microtask, before any timer, so no client hears of one agent's change without its effect on the others. */
  touch(agentId?: string): void {
    if (this.#touched.size === 0) queueMicrotask(() => this.#isClosed || this.#updateIfNeeded())
    this.#touched.add(agentId)
  }

  close(): void {
    this.#isClosed = true
    this.#watch(new Set())
  }

  #updateIfNeeded(): void {
    let isNeeded = this.#touched.has(undefined)
    for (const id of [...this.#touched].filter((id) => id !== undefined)) {
      const signs = signsOf(this.tabs.all.find((tab) => tab.id === id))
      isNeeded ||= !areSame(signs, this.#signs.get(id))
      if (signs.length > 0) this.#signs.set(id, signs)
      else for (const known of [this.#signs, this.#attributedFrom]) known.delete(id)
    }
    this.#touched.clear()
    if (isNeeded) this.#update()
  }

  #update(): void {
    const sharers = this.tabs.all.flatMap((tab): Sharer | [] => {
      const session = tab.source.claude?.session
      const link = session?.linked.link
      return session && link && link.scope !== 'session' ? { info: tab.info, names: tab.names, session, link } : []
    })
    const mainIn = (folder: string) =>
      sharers.filter(({ session: { owner } }) => owner.claudeFolder === folder && !owner.memberId)
    this.#watch(new Set(sharers.map(({ session }) => session.owner.claudeFolder)))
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

  #tell(tab: Tab, { tasks, linked, owner }: Session, sharer: Sharer | undefined, inTabs: Sharer[]): void {
    const { lists } = tasks
    const outside = this.#outside.get(owner.claudeFolder)
    const { isAnyWorking, attendance, ...otherAgents } = sharer ? surroundingsOf(sharer, inTabs, outside) : ALONE
    const workers = this.tabs.all.flatMap(({ run }) => (run && run.listKey === tab.listKey ? run.attendance : []))
    // Without this, a task that the lead has left in progress would count as worked on for as long as any worker is.
    const own: Attendance = workers.length > 0 ? [[MAIN_AGENTS, tasks.activity.mayMainBeWorking]] : []
    const isAnyAtWork = isAnyWorking || workers.some(([, isAtWork]) => isAtWork)
    tasks.setOthers(isAnyAtWork, [...workers, ...attendance, ...own], Date.now())
    if (sharer?.link.scope === 'namespace' && !sharer.info.isLoading) this.#attribute(sharer, inTabs, outside)
    const isRenamed = tab.showOwnersAs(renamesFor(tab, inTabs))
    if (!isRenamed && lists === tasks.lists && sameJson(linked.otherAgents, otherAgents)) return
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
    if (areSame(inputs, this.#attributedFrom.get(info.id))) return
    this.#attributedFrom.set(info.id, inputs)
    session.tasks.attribute(
      key,
      sources.flatMap(([list, name]) => claimedOn(list, name)),
      Date.now(),
    )
  }

  #watch(claudeFolders: Set<string>): void {
    for (const folder of claudeFolders) {
      if (!this.#outside.has(folder)) this.#outside.set(folder, new OutsideSessions(folder, () => this.touch()))
    }
    for (const [folder, outside] of this.#outside) {
      if (claudeFolders.has(folder)) continue
      outside.stop()
      this.#outside.delete(folder)
    }
  }
}
