// Turns the steps and calls of a scope into files that can be read.
import { createHash } from 'node:crypto'
import { pathOfEdit } from '../../core/changes/attribution'
import { tallyOf, type Version } from '../../core/changes/files'
import { changesFromCalls, isEditMade } from '../../core/changes/from-calls'
import { commitOf, type Mark } from '../../core/changes/ledger'
import { listed } from '../../core/changes/messages'
import type { ChangedFile, CommandRun, ScopeChanges, ScopeSummary } from '../../core/changes/review'
import { isDiscarded, whereIs } from '../../core/changes/run-work'
import { undoneScope } from '../../core/changes/scopes'
import { doubtAbout, type Selection } from '../../core/changes/selection'
import { groupBy } from '../../core/group-by'
import type { ObjectStore } from '../git/objects'
import type { Evidence } from './evidence'

const PATHS_IN_SUMMARY = 5
/** How many scopes stay in memory once they have been read. */
const MAX_REMEMBERED = 8

const FROM_CALLS =
  'No checkpoint saw some of this work. Those changes come from the editing calls alone, so any made through the shell are missing.'
const LATE = 'A checkpoint was late, so a change near its time may be shown with the wrong task.'

export const digest = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)

/** `callIds` are those of a file that is known from its editing calls. */
export type ReadFile = ChangedFile & { callIds?: string[] }

function marked(files: ReadFile[], marks: Mark[]): ReadFile[] {
  const ids = new Set(files.map(({ id }) => id))
  const markedIds = new Set(marks.map(({ fileId }) => fileId))
  const outdated = new Set(marks.flatMap(({ fileId, path }) => (ids.has(fileId) ? [] : path)))
  return files.map((file) => ({
    ...file,
    mark: markedIds.has(file.id) ? 'reviewed' : outdated.has(file.path) ? 'changed' : undefined,
  }))
}

const commandsIn = ({ works }: Selection) =>
  works.flatMap(({ work: { kind, id, text, outcome } }): CommandRun | [] =>
    kind === 'command' ? { callId: id, command: text, state: outcome ?? 'unfinished' } : [],
  )

const isIncomplete = ({ works }: Selection) => works.some(({ isCovered }) => !isCovered)

/** The edits that a checkpoint should have seen, and did not. */
function unseenEdits({ works }: Selection, { root, attribution, ledger }: Evidence): string[] {
  const seen = new Set(attribution.steps.map(({ step }) => step.path))
  const seenUntil = ledger.open?.from.at ?? 0
  const paths = works.flatMap(({ work, isCovered }) =>
    isCovered && isEditMade(work) && (work.endedAt ?? Infinity) <= seenUntil ? pathOfEdit(work, root) : [],
  )
  return [...new Set(paths)].filter((path) => !seen.has(path))
}

function notesOn(selection: Selection, evidence: Evidence): string[] {
  const unseen = unseenEdits(selection, evidence)
  return [
    isIncomplete(selection) && FROM_CALLS,
    selection.steps.some(({ isLate }) => isLate) && LATE,
    unseen.length > 0 &&
      `Edited too, but ignored, outside the repository, in a submodule or changed back: ${listed(unseen)}.`,
  ].filter((note) => note !== false)
}

const placesOf = (scope: string, { ofRuns }: Evidence) => ofRuns.get(scope)?.map(whereIs)

export class ScopeReader {
  /** By scope, the one that was read longest ago first. */
  readonly #remembered = new Map<string, { key: string; files: ReadFile[] }>()

  constructor(private readonly objects: () => ObjectStore | undefined) {}

  /** Joining steps can make blobs that no step names. They must stay for as long as a client may ask for them. */
  get versions(): Version[] {
    const files = [...this.#remembered.values()].flatMap(({ files }) => files)
    return files.flatMap(({ before, after }) => [before, after]).filter((version) => version !== undefined)
  }

  remembered(scope: string, fileId: string): ReadFile | undefined {
    return this.#remembered.get(scope)?.files.find(({ id }) => id === fileId)
  }

  forget(): void {
    this.#remembered.clear()
  }

  revisionOf(scope: string, evidence: Evidence): string {
    const selection = evidence.shown(scope)
    const { steps, works, undoId } = selection
    const { ledger, tasks } = evidence
    return digest([
      steps.map((owned) => [owned.step, doubtAbout(owned, scope, tasks), commitOf(owned.step, ledger)]),
      works.map(({ work, isCovered }) => [work.id, work.outcome, isCovered]),
      ledger.marks.filter((mark) => mark.scope === scope),
      notesOn(selection, evidence),
      undoId,
      placesOf(scope, evidence),
    ])
  }

  async read(scope: string, evidence: Evidence): Promise<ScopeChanges & { files: ReadFile[] }> {
    const selection = evidence.shown(scope)
    const revision = this.revisionOf(scope, evidence)
    const fromCalls = changesFromCalls(selection.works, evidence.root).map(({ change, callIds }): ReadFile => {
      return { ...change, id: digest(callIds), isFromCalls: true, callIds }
    })
    const files = [...(await this.#filesOf(scope, selection, evidence)), ...fromCalls]
    const marks = evidence.ledger.marks.filter((mark) => mark.scope === scope)
    return {
      revision,
      files: marked(files, marks),
      commands: commandsIn(selection),
      notes: notesOn(selection, evidence),
      places: placesOf(scope, evidence),
    }
  }

  async summarise(scope: string, evidence: Evidence): Promise<ScopeSummary> {
    const selection = evidence.shown(scope)
    const { revision, files, commands } = await this.read(scope, evidence)
    const own = selection.steps.filter(({ step, doubt }) => !doubt || step.commit)
    const isUnread = evidence.ofRuns.get(scope)?.some(({ part }) => !part.steps)
    const commits = own.map(({ step }) => commitOf(step, evidence.ledger))
    return {
      ...tallyOf(files),
      revision,
      paths: [...new Set(files.map(({ path }) => path))].slice(0, PATHS_IN_SUMMARY),
      commandCount: commands.length,
      failedCount: commands.filter(({ state }) => state === 'failed').length,
      isReviewed: (files.length > 0 && files.every(({ mark }) => mark === 'reviewed')) || undefined,
      commit: commits.every(Boolean) ? commits.at(-1) : undefined,
      undoneIn: selection.undoId && undoneScope(selection.undoId),
      isOfRun: evidence.ofRuns.has(scope) || undefined,
      isDiscarded: evidence.ofRuns.get(scope)?.every(isDiscarded) || undefined,
      isIncomplete: isUnread || isIncomplete(selection) || unseenEdits(selection, evidence).length > 0 || undefined,
    }
  }

  async #filesOf(scope: string, { steps }: Selection, { tasks }: Evidence): Promise<ReadFile[]> {
    const objects = this.objects()
    if (!objects || steps.length === 0) return []
    const groups = [...groupBy(steps, (owned) => doubtAbout(owned, scope, tasks) ?? '')]
      .toSorted(([a], [b]) => a.localeCompare(b))
      .map(([doubt, group]) => ({
        doubt,
        steps: group.map(({ step: { path, before, after } }) => ({ path, before, after })),
      }))
    const key = digest(groups)
    let read = this.#remembered.get(scope)
    if (read?.key !== key) {
      read = { key, files: [] }
      for (const { doubt, steps } of groups) {
        for (const change of await objects.describe(await objects.join(steps)))
          read.files.push({
            ...change,
            id: digest([change.path, change.before, change.after]),
            doubt: doubt || undefined,
          })
      }
    }
    this.#remembered.delete(scope)
    this.#remembered.set(scope, read)
    for (const oldest of [...this.#remembered.keys()].slice(0, -MAX_REMEMBERED)) this.#remembered.delete(oldest)
    return read.files
  }
}
