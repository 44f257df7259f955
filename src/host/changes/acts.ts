import { randomUUID } from 'node:crypto'
import { broughtBackMessage, undoneMessage } from '../../core/changes/messages'
import type { Committed, Preview, ReviewInfo } from '../../core/changes/review'
import { entryIdIn, taskScope } from '../../core/changes/scopes'
import { nameOf } from '../../core/changes/selection'
import { TASKS_SOURCE } from '../../core/tasks/model'
import { capitalised, messageOf } from '../../core/text'
import { makeCommits } from '../git/commit'
import { applyRevert } from '../git/revert'
import type { Environment } from '../system/environment'
import type { Changes } from './changes'
import { planCommit } from './committing'
import type { Evidence } from './evidence'
import { planUndo, type UndoChoice, type UndoPlan } from './undoing'

interface Wanted {
  added?: string[]
  previewId?: string
}
type WantedCommit = Wanted & { scope?: string; messages?: Record<string, string> }
type WantedUndo = Wanted & { scope: string; path?: string }

const OF_RUN =
  'That holds the work of a run, which gives each task a commit on its own branch. It is neither committed nor undone from here.'

function refuseUnlessAsShown({ id, refusal }: Preview, previewId = id): void {
  if (refusal) throw new Error(refusal)
  if (previewId !== id) throw new Error('The files have changed since the preview. Nothing was done.')
}

/** Commits and undoes, as the user asks. Each is all or nothing. */
export abstract class Acts {
  constructor(readonly changes: Changes) {}

  protected abstract get scopes(): ReviewInfo['scopes']

  previewCommit(wanted: WantedCommit): Promise<Preview> {
    return this.#run(async () => (await this.#planCommit(wanted)).preview)
  }

  /** `env` is the caller's, which holds their identity and their signing agent. */
  commit(wanted: WantedCommit, env: Environment): Promise<{ commits: Committed[]; notes: string[] }> {
    return this.#run(async () => {
      const { store, preview, head, commits } = await this.#planCommit(wanted)
      refuseUnlessAsShown(preview, wanted.previewId)
      const worded = commits.map((commit) => ({
        ...commit,
        message: wanted.messages?.[commit.scope] ?? commit.subject,
      }))
      const ids = await makeCommits(store, head, worded, env)
      const made = worded.map(({ scope, message, chosen }, index) => {
        const commit = ids[index] ?? ''
        for (const { step } of chosen) step.commit = { id: commit, isOurs: true }
        return { scope, commit, subject: message.trim().split('\n', 1)[0] ?? '' }
      })
      return { commits: made, notes: preview.notes }
    })
  }

  previewUndo(wanted: WantedUndo): Promise<Preview> {
    return this.#run(async () => {
      const choice = await this.#choiceOf(wanted)
      const { changes } = this
      const plan = await changes.recorder.aside(changes.moments.cutForAct(), (store, now) =>
        planUndo(store, now, changes.evidence(), choice),
      )
      const { note } = this.#taskChange(wanted.scope, plan, changes.evidence()) ?? {}
      return { ...plan.preview, notes: [...plan.preview.notes, ...(note ? [note] : [])] }
    })
  }

  undo(wanted: WantedUndo): Promise<{ notes: string[] }> {
    return this.#run(async () => {
      const choice = await this.#choiceOf(wanted)
      const { changes } = this
      const plan = await changes.recorder.aside(changes.moments.cutForAct(), async (store, now) => {
        const plan = await planUndo(store, now, changes.evidence(), choice)
        refuseUnlessAsShown(plan.preview, wanted.previewId)
        this.#refuseIfWriting()
        await applyRevert(store, now, plan.steps)
        changes.moments.noteWork()
        return plan
      })
      const change = this.#taskChange(wanted.scope, plan, changes.evidence())
      const outcome = await change?.make?.().then(
        () => undefined,
        (error: unknown) => `Its status could not be changed: ${messageOf(error)}`,
      )
      this.#record(wanted.scope, plan, change?.make !== undefined && !outcome)
      const note = outcome ?? change?.note
      return { notes: [...plan.preview.notes, ...(note ? [note] : [])] }
    })
  }

  async #run<Result>(work: () => Promise<Result>): Promise<Result> {
    const { changes } = this
    try {
      return await changes.exclusively(() => {
        this.#refuseIfWriting()
        return work()
      })
    } finally {
      await changes.file.save()
      await changes.summarise()
    }
  }

  #refuseIfWriting(): void {
    if (this.changes.moments.isWriting) throw new Error('The agent is at work. Nothing was done.')
  }

  #refuseIfOfRun(scope: string | undefined): void {
    if (scope !== undefined && this.scopes[scope]?.isOfRun) throw new Error(OF_RUN)
  }

  async #planCommit(wanted: WantedCommit) {
    const { changes } = this
    this.#refuseIfOfRun(wanted.scope)
    const store = await changes.recorder.aside(changes.moments.cutForAct(), (store) => Promise.resolve(store))
    await changes.followHead()
    return { store, ...(await planCommit(store, changes.evidence(), wanted)) }
  }

  async #choiceOf({ scope, path, added }: WantedUndo): Promise<UndoChoice> {
    this.#refuseIfOfRun(scope)
    if (path === undefined) return { scope, added }
    const { files } = await this.changes.reader.read(scope, this.changes.evidence())
    const file = files.find((some) => some.path === path)
    if (!file) throw new Error(`${path} is not among those changes.`)
    return { scope, added, paths: file.from ? [path, file.from] : [path] }
  }

  /** An undone task goes back to pending, and one that is brought back to completed, where we can write the list. */
  #taskChange(scope: string, { undone, isWhole }: UndoPlan, { tasks }: Evidence) {
    const { list, task } = tasks.get(undone ? (undone.reopened ?? '') : scope) ?? {}
    const status = undone ? 'completed' : 'pending'
    if (!list || !task || (undone ? task.status !== 'pending' : !isWhole || task.status === 'pending')) return undefined
    const name = capitalised(nameOf(taskScope(list.id, task.id), tasks))
    const { linked } = this.changes.owner.session
    const { folder, link } = linked
    if (!folder || list.source !== TASKS_SOURCE || !list.current || list.wiped || list.key !== link?.key)
      return { note: `${name} keeps its status, since Taskdeck cannot write its list.` }
    const make = async () => {
      await folder.edit({ type: 'change', id: task.id, fields: { status }, block: [], unblock: [] })
      await linked.refresh()
    }
    return { note: `${name} goes back to ${status}.`, make }
  }

  #record(scope: string, { undone, chosen, steps, title }: UndoPlan, hasChangedTask: boolean): void {
    const { ledger } = this.changes
    const paths = steps.map(({ path }) => path)
    if (undone) {
      for (const { step } of chosen) delete step.undoId
      ledger.undos = ledger.undos.filter((other) => other !== undone)
      const untold = ledger.untold.filter(({ undoId }) => undoId !== undone.id)
      const wasTold = untold.length === ledger.untold.length
      ledger.untold = wasTold ? [...untold, { text: broughtBackMessage(title, paths) }] : untold
    } else if (chosen.length > 0) {
      const id = randomUUID()
      for (const { step } of chosen) step.undoId = id
      ledger.undos = [
        ...ledger.undos,
        { id, at: Date.now(), title, steps, reopened: hasChangedTask ? scope : undefined },
      ]
      // After a rewind, the agent has no memory of that work.
      if (entryIdIn(scope) === undefined)
        ledger.untold = [...ledger.untold, { text: undoneMessage(title, paths, hasChangedTask), undoId: id }]
    }
    this.changes.touch()
  }
}
