// Why nothing is moving, in one line for each cause.
import { requestsOf, type AgentInfo } from '../agent/info'
import { isolated } from '../invisibles'
import { summaryOf } from '../requests/requests'
import { groupBy } from '../group-by'
import type { RunInfo } from '../runs/info'
import { LEAD } from '../team/mail'
import type { Team } from '../team/team'
import { plural } from '../text'
import { ownerOf } from '../tasks/attribution'
import { isClosed, type TaskList } from '../tasks/model'
import { idList, standingsOf, type Standing } from '../tasks/standing'

export interface Holdup {
  kind: 'permission' | 'run' | 'owner-gone' | 'cycle' | 'missing' | 'unclaimed' | 'turn-ended'
  text: string
}

const idsOf = (some: Standing[]) => idList(some.map(({ task }) => task.id))
const named = (some: Standing[]) => `${some.length === 1 ? 'task' : 'tasks'} ${idsOf(some)}`
const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)
const verb = (some: unknown[], one: string, many: string) => (some.length === 1 ? one : many)

const line = (kind: Holdup['kind'], some: Standing[], text: () => string): Holdup[] =>
  some.length > 0 ? [{ kind, text: text() }] : []

export const canStart = ({ task, waitsFor }: Standing) => task.status === 'pending' && waitsFor.length === 0

function waits(info: AgentInfo): Holdup[] {
  const { waitingFor, asker } = info.session ?? {}
  const texts = requestsOf(info).map(
    (request) => `${request.asker ?? 'The agent'} waits for you: ${summaryOf(request)}`,
  )
  if (asker) texts.push(`${isolated(asker.name)} waits for permission: ${asker.action}`)
  else if (info.team && waitingFor === 'permission prompt')
    texts.push("A member waits for permission. The lead's terminal shows which.")
  else if (waitingFor) texts.push(`The agent waits for you: ${waitingFor}.`)
  return texts.map((text) => ({ kind: 'permission', text }))
}

function inTeam({ members }: Team, open: Standing[], list: TaskList): Holdup[] {
  const ownedBy = (name: string) => open.filter(({ task }) => ownerOf(task, list, LEAD) === name)
  const gone = members.flatMap(({ name, state }) => {
    if (state !== 'left') return []
    const [kept, lost] = [
      ownedBy(name),
      open.filter(({ task }) => task.formerOwner === name && task.status === 'pending'),
    ]
    return [
      ...line('owner-gone', kept, () => `${isolated(name)} has left the team, and still owns ${named(kept)}.`),
      ...line(
        'owner-gone',
        lost,
        () => `${isolated(name)} has left the team, and its ${named(lost)} ${verb(lost, 'has', 'have')} no owner.`,
      ),
    ]
  })

  // On a named list, an owner may be an agent outside the team.
  const strays = open.filter(
    ({ task: { owner } }) => list.scope === 'team' && owner && !members.some(({ name }) => name === owner),
  )
  const idle = members.filter(({ state }) => state === 'idle').map(({ name }) => name)
  const inHandOf = (name: string) =>
    ownedBy(name).filter((standing) => canStart(standing) || standing.task.status === 'in_progress')
  const free = idle.filter((name) => name !== LEAD && inHandOf(name).length === 0)
  const unclaimed = free.length > 0 ? open.filter((standing) => canStart(standing) && !standing.task.owner) : []
  return [
    ...gone,
    ...[...groupBy(strays, ({ task }) => task.owner)].flatMap(([name = '', own]) =>
      line('owner-gone', own, () => `${isolated(name)} owns ${named(own)}, but is not in the team.`),
    ),
    ...line('unclaimed', unclaimed, () => {
      const idlers = `${free.join(', ')} ${verb(free, 'is', 'are')} idle`
      return `${capitalised(named(unclaimed))} ${verb(unclaimed, 'is', 'are')} ready and unclaimed, while ${idlers}.`
    }),
    ...idle.flatMap((name) => {
      const [begun, due] = [inHandOf(name).filter((standing) => !canStart(standing)), inHandOf(name).filter(canStart)]
      return [
        ...line('turn-ended', begun, () => `${isolated(name)} finished its turn with ${named(begun)} open.`),
        ...line('turn-ended', due, () => `${isolated(name)} is idle, and has not begun its ${named(due)}.`),
      ]
    }),
  ]
}

/** On a shared list, for each agent that has stopped with a task in hand. */
function abandoned({ name: self, session }: AgentInfo, open: Standing[]): Holdup[] {
  const { others = [], endedSessions = [], scope } = session?.link ?? {}
  const agents = scope === 'namespace' ? [self, ...others] : []
  // A task that was assigned to an agent waits for that one, whoever began it.
  const holderOf = ({ task }: Standing) => agents.find((name) => name === task.owner) ?? task.claim?.agentName
  const stalled = open.filter((standing) => standing.state === 'stalled' && holderOf(standing))
  return [...groupBy(stalled, holderOf)].map(([name = '', own]) =>
    own.some(({ task: { claim } }) => claim?.agentName === name && endedSessions.includes(claim.sessionId))
      ? { kind: 'owner-gone', text: `${isolated(name)} has ended, and left ${named(own)} in progress.` }
      : { kind: 'turn-ended', text: `${isolated(name)} finished its turn with ${named(own)} open.` },
  )
}

function inRun(tasks: RunInfo['tasks']): Holdup[] {
  const needing = Object.keys(tasks).filter((id) => tasks[id]?.state === 'needs-you')
  return [...groupBy(needing, (id) => tasks[id]?.why)].map(([why = '', ids]) => ({
    kind: 'run',
    text: `${verb(ids, 'Task', 'Tasks')} ${idList(ids)} ${verb(ids, 'needs', 'need')} you. ${why}`.trim(),
  }))
}

export function holdupsOf(info: AgentInfo, list: TaskList | undefined): Holdup[] {
  if (!list) return waits(info)
  const runTasks = info.run?.listId === list.id && info.run.state !== 'ended' ? info.run.tasks : {}
  const open = standingsOf(list).filter(({ task, rollUp }) => !rollUp && !isClosed(task))
  // A run says for itself why one of its tasks is not moving.
  const outsideRun = open.filter(({ task }) => !Object.hasOwn(runTasks, task.id))
  const cycles = [...groupBy(open, ({ cycle }) => cycle)].flatMap(([cycle, tasks]) =>
    cycle === undefined ? [] : [tasks],
  )
  const lacking = open.filter(({ missing }) => missing.length > 0)
  const missing = [...new Set(lacking.flatMap((standing) => standing.missing))]
  const byOwners = info.team ? inTeam(info.team, outsideRun, list) : abandoned(info, outsideRun)
  const isAtRest = info.status === 'idle' && !list.working && byOwners.every(({ kind }) => kind === 'owner-gone')
  // Of an agent on its own, the strip says as much.
  const hasTeammates = info.team?.members.some(({ name, hasLeft }) => name !== LEAD && !hasLeft)
  return [
    ...waits(info),
    ...inRun(runTasks),
    ...byOwners,
    ...cycles.flatMap((tasks) =>
      line(
        'cycle',
        tasks,
        () => `${capitalised(named(tasks))} ${verb(tasks, 'waits for itself', 'wait for each other')}: a cycle.`,
      ),
    ),
    ...line('missing', lacking, () => {
      const absent = `${idList(missing)}, which ${verb(missing, 'is', 'are')} missing from the list`
      return `${capitalised(named(lacking))} ${verb(lacking, 'waits', 'wait')} for ${absent}.`
    }),
    // The user may have added or undone a task since, so this does not say who left it open.
    ...line(
      'turn-ended',
      isAtRest && hasTeammates ? open : [],
      () => `Every member has finished its turn, and ${plural(open.length, 'task')} ${verb(open, 'is', 'are')} open.`,
    ),
  ]
}
