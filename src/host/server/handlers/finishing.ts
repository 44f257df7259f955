// Requests that end a run, or the work of an agent in a worktree.
import { join } from 'node:path'
import { labelOf } from '../../../core/agent/info'
import { finishedMessage } from '../../../core/changes/messages'
import { MB } from '../../../core/limits'
import { effectsOnTasks } from '../../../core/runs/finishing'
import { OUTCOMES, type RunInfo } from '../../../core/runs/info'
import { oneLine } from '../../../core/text'
import { changesFolder } from '../../changes/ledger-file'
import type { ObjectStore } from '../../git/objects'
import { finish } from '../../runs/finish'
import { planFinish, storeOn, type Workbench } from '../../runs/finish-plan'
import { worktreeWork } from '../../runs/finish-worktree'
import type { Finishable } from '../../runs/finishable'
import { inTurns } from '../../system/in-turn'
import type { Tab } from '../../tabs/tab'
import { whyNotTrusted } from '../../trust/admission'
import { until } from '../delivery'
import { settleDiffs } from './changes'
import type { Caller, Handlers } from './handler'

interface Found {
  work: Finishable
  /** Absent for the work of an agent in its own worktree. */
  run?: RunInfo
}

const turns = new WeakMap<Tab, ReturnType<typeof inTurns>>()
/** What the files of each agent's last preview are read from. */
const previewed = new WeakMap<Tab, ObjectStore>()

const subjectFor = ({ info }: Tab) => oneLine(labelOf(info))

/** The caller's environment holds their identity and their signing agent. */
function benchFor({ id, dataFolder }: Tab, { tabs: { services }, client }: Caller): Workbench {
  const { settings } = services
  const folder = join(changesFolder(dataFolder, id), 'finishing')
  return { folder, dataFolder, env: client.env, fileBytes: settings.current.checkpointFileMb * MB }
}

async function workOf(tab: Tab, caller: Caller): Promise<Found | undefined> {
  const { host, tabs, client } = caller
  const run = host.runs.of(tab)
  if (run && run.info.state !== 'ended') {
    // The diffs of its tasks must be recorded while the run still names them.
    await settleDiffs(tab, caller)
    return { work: run.finishable(), run: run.info }
  }
  const work = await worktreeWork(tabs, tab, client.env)
  return work && { work }
}

/** One at a time for each agent, so that a second click finds the work finished. */
async function withWork<Result>(
  agentId: string,
  caller: Caller,
  act: (found: Found | undefined, tab: Tab) => Promise<Result>,
): Promise<Result> {
  const { tabs, client } = caller
  await until(() => !tabs.get(agentId).info.isLoading, caller)
  const tab = tabs.get(agentId)
  const inTurn = turns.get(tab) ?? inTurns()
  turns.set(tab, inTurn)
  return inTurn(async () => {
    const found = await workOf(tabs.get(agentId), caller)
    const folders = found && {
      folder: found.work.repository.root,
      worktreeFolder: tab.source.claude?.tab().worktreeFolder,
    }
    const distrust = folders && !tab.isDemo && (await whyNotTrusted(folders, client.env, tabs.services.trust))
    if (distrust) throw new Error(distrust)
    return act(found, tab)
  })
}

export const FINISH_HANDLERS = {
  'preview-finish': ({ agentId }, caller) =>
    withWork(agentId, caller, async (found, tab) => {
      if (!found) return undefined
      const { work, run } = found
      const bench = benchFor(tab, caller)
      const { preview, uncommitted } = await planFinish(work, bench)
      previewed.set(tab, storeOn(work.repository, bench).objects)
      if (run) for (const outcome of OUTCOMES) preview.choices[outcome].effects.push(...effectsOnTasks(run, outcome))
      return { ...preview, of: run ? 'run' : 'worktree', subject: uncommitted && subjectFor(tab) }
    }),
  'read-finish-hunks'({ agentId, file }, { tabs }) {
    const objects = previewed.get(tabs.get(agentId))
    if (!objects) throw new Error('That preview is out of date.')
    return objects.hunks(file)
  },
  finish: ({ agentId, message, ...wanted }, caller) =>
    withWork(agentId, caller, async (found, tab) => {
      if (!found) throw new Error(`${tab.name} has no run and no worktree to finish.`)
      const worded = { ...wanted, message: message ?? subjectFor(tab) }
      const done = await finish(found.work, worded, benchFor(tab, caller), caller.tabs.services.neighbours)
      tab.source.review?.tellOfFinish(finishedMessage(done, found.run !== undefined))
      await settleDiffs(tab, caller)
      return done
    }),
} satisfies Partial<Handlers>
