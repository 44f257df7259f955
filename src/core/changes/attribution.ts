// Whose each change is. Checkpoints say what changed between two calls, and the notes say which tasks those calls were for.
import { isWindowsPath, pathWithin } from '../text'
import { isWork, type Boundary, type Note, type RecordedStep, type Span, type Work } from './ledger'

/** A step or a call, with the scopes of its tasks. With none, it is outside any task. */
interface Owned {
  owners: string[]
  /** Its place among the notes. For a step, that of the last note in its span. */
  position: number
}

export interface OwnedStep extends Owned {
  step: RecordedStep
  /** Why it may not be the agent's at all. */
  doubt?: string
  isLate: boolean
}

export interface OwnedWork extends Owned {
  work: Work
  /** Whether checkpoints lie on both sides of it. */
  isCovered: boolean
}

export interface Attribution {
  steps: OwnedStep[]
  works: OwnedWork[]
}

export interface Folders {
  /** Where the paths of steps start. */
  root: string
  /** Where the agent's commands start. */
  start: string
}

export function heldAfter(held: string[], note: Note): string[] {
  if (isWork(note) || note.taken.length + note.dropped.length === 0) return held
  return [...new Set([...held, ...note.taken])].filter((scope) => !note.dropped.includes(scope))
}

/** For each note: the tasks in progress or, with none, those whose completion comes next. */
function ownersOf(notes: Note[]): string[][] {
  const owners: string[][] = []
  let held: string[] = []
  let stretchStart = 0
  for (const [position, note] of notes.entries()) {
    const next = heldAfter(held, note)
    if (!isWork(note) && (next !== held || note.completed.length > 0 || note.kind === 'turn')) {
      if (held.length === 0) owners.fill(note.completed, stretchStart)
      stretchStart = position
    }
    owners.push((held = next))
  }
  return owners
}

/** Gives the position of the first note after each boundary. Boundaries must be asked for in their order. */
function locator(notes: Note[]): (boundary: Boundary) => number {
  const positions = new Map(notes.map(({ id }, position) => [id, position]))
  let position = 0
  return ({ at, callId = '' }) => {
    const known = positions.get(callId)
    // The hooks of neighbouring task calls come in any order, so a boundary never goes back.
    if (known !== undefined) position = Math.max(position, known)
    else while ((notes[position]?.at ?? Infinity) <= at) position++
    return position
  }
}

const WORD_EDGE = /^$|[\s'"`=<>|&;:,()]/

function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1))
    if (WORD_EDGE.test(text.charAt(at - 1)) && WORD_EDGE.test(text.charAt(at + word.length))) return true
  return false
}

/** The path of an edit as git gives it. One outside the root stays absolute. */
export function pathOfEdit({ text }: Work, root: string): string {
  const within = pathWithin(root, text)
  return within !== text && isWindowsPath(root) ? within.replaceAll('\\', '/') : within
}

function names(work: Work, path: string, { root, start }: Folders): boolean {
  if (work.kind !== 'command') return work.kind === 'edit' && pathOfEdit(work, root) === path
  const absolute = `${root}/${path}`
  const relative = pathWithin(start, absolute)
  const words = [absolute, relative, `./${relative}`]
  if (!isWindowsPath(root)) return words.some((word) => holdsWord(work.text, word))
  const plain = (text: string) => text.replaceAll('\\', '/').toLowerCase()
  const inGitBash = absolute.replace(/^(\w):/, '/$1')
  return [...words, inGitBash].some((word) => holdsWord(plain(work.text), plain(word)))
}

/** Why a file that none of the span's calls names may be another's. */
function doubtIn({ company, isBetweenTurns }: Span, works: OwnedWork[]): string | undefined {
  if (isBetweenTurns) return 'Possibly another’s: it changed between turns, and no call of the agent names it.'
  if (company) return `Possibly another’s: ${company}, and no call of this agent names it.`
  const couldBeAny = works.some(({ work }) => work.kind !== 'edit')
  return couldBeAny ? undefined : 'Possibly another’s: the agent made no call that could have changed it.'
}

const ownersAmong = (works: OwnedWork[]) => [...new Set(works.flatMap(({ owners }) => owners))]

/** `spans` are in their order. Those between turns count only if the agent was at work in them. */
export function attribute(notes: Note[], spans: Span[], folders: Folders): Attribution {
  const owners = ownersOf(notes)
  const works = notes.map((note, position): OwnedWork | undefined =>
    isWork(note) ? { work: note, position, owners: owners[position] ?? [], isCovered: false } : undefined,
  )
  const worksIn = (from: number, to: number) => works.slice(from, to).filter((owned) => owned !== undefined)
  const locate = locator(notes)
  let earlier: OwnedWork[] = []
  const steps = spans.flatMap((span) => {
    const [from, to] = [locate(span.from), locate(span.to)]
    const begun = worksIn(from, to)
    for (const owned of begun) owned.isCovered = true
    // A background agent's call can outlast a checkpoint that another agent's call brought about.
    const running = earlier.filter(({ work }) => (work.endedAt ?? 0) > span.from.at)
    const calls = begun.length === 0 && span.isBetweenTurns ? running : begun
    earlier = [...running, ...begun]
    if (span.isBetweenTurns && calls.length === 0) return []

    const doubt = doubtIn(span, calls)
    const isLate = Boolean(span.from.isLate ?? span.to.isLate)
    const shared = calls.length > 0 ? ownersAmong(calls) : (owners[to - 1] ?? [])
    return span.steps.map((step): OwnedStep => {
      const naming = doubt || shared.length > 1 ? calls.filter(({ work }) => names(work, step.path, folders)) : []
      const placed = { step, position: to - 1, isLate }
      return naming.length > 0 ? { ...placed, owners: ownersAmong(naming) } : { ...placed, owners: shared, doubt }
    })
  })
  return { steps, works: worksIn(0, notes.length) }
}
