// A heavy user's Claude folder.
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { endHost } from './processes.js'
import { asLines, Records } from './records.js'

const DAY_S = 86_400
const LIVE = 5
/** Five transcripts are 24 MB, and one of those is live. The others are about 85 KB. */
const LARGE = [1, 10, 11, 12, 13]

export function put(path, content) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2))
}

export function taskText(id, fields) {
  const task = {
    id: `${id}`,
    subject: `Task ${id}`,
    description: 'What it must do.',
    status: 'pending',
    blocks: [],
    blockedBy: [],
  }
  return JSON.stringify({ ...task, ...fields }, null, 2)
}

export const putTask = (folder, id, fields) => put(join(folder, `${id}.json`), taskText(id, fields))

function addSession(claude, n) {
  const id = `${(0xa0000000 + n).toString(16)}-0000-4000-8000-000000000000`
  const cwd = `/code/project-${n % 25}`
  const slug = `${n < LIVE ? 'live' : 'past'}-session-${n}`
  const records = new Records({ isSidechain: false, cwd, slug, sessionId: id, version: '2.1.358', gitBranch: 'main' })
  const log = join(claude, 'projects', cwd.replaceAll('/', '-'), `${id}.jsonl`)
  const [turns, bytes] = LARGE.includes(n) ? [2_700, 7_600] : [30, 2_000]
  put(
    log,
    asLines([records.prompt(`Build feature ${n}`), ...Array.from({ length: turns }, () => records.read(bytes)).flat()]),
  )
  const lastUsed = Date.now() / 1000 - (n < LIVE ? 0 : (1 + ((n * 7919) % 2900) / 100) * DAY_S)
  utimesSync(log, lastUsed, lastUsed)

  const tasks = join(claude, 'tasks', id)
  for (let task = 1; task <= 8 && (n < LIVE || n % 2 === 0); task++) {
    putTask(tasks, task, {
      status: task < 3 ? 'completed' : task === 3 ? 'in_progress' : 'pending',
      blockedBy: task > 1 ? [`${task - 1}`] : [],
    })
    for (const path of [join(tasks, `${task}.json`), tasks]) utimesSync(path, lastUsed, lastUsed)
  }
  return { id, slug, cwd, log, tasks, records }
}

export function createWorld(sessions) {
  const home = mkdtempSync(join(tmpdir(), 'taskdeck-bench-'))
  const claude = join(home, '.claude')
  const all = Array.from({ length: sessions }, (_, n) => addSession(claude, n))
  const live = all.slice(0, LIVE)
  let dataFolders = 0
  return {
    home,
    claude,
    live,
    /** The live sessions pass for running, on this process's id. */
    setStatus(status) {
      for (const [n, { id, cwd }] of live.entries()) {
        put(join(claude, 'sessions', `${n}.json`), { pid: process.pid, sessionId: id, cwd, status, entrypoint: 'cli' })
      }
    },
    /** With a data folder of its own, so that nothing is cached. */
    newEnv: () => ({
      PATH: process.env.PATH,
      DISPLAY: process.env.DISPLAY,
      XAUTHORITY: process.env.XAUTHORITY,
      HOME: home,
      TERM: 'xterm',
      TASKDECK_HOME: join(home, `data-${++dataFolders}`),
      TASKDECK_CLAUDE: fileURLToPath(new URL('stand-in.js', import.meta.url)),
    }),
    remove: () => rmSync(home, { recursive: true, force: true }),
  }
}

/** Gives a measure a world, and ends whatever it leaves running there. */
export async function* inNewWorld(measure, options) {
  const world = createWorld(1)
  const endings = [world.remove]
  const atEnd = (end) => endings.unshift(end)
  const newEnv = () => {
    const env = world.newEnv()
    atEnd(() => endHost(env))
    return env
  }
  try {
    yield* measure({ ...world, newEnv, atEnd }, options)
  } finally {
    for (const end of endings) await end()
  }
}
