import { access, readdir } from 'node:fs/promises'
import { join } from 'node:path'

/** A transcript stays under the project where its session began, so only the session id finds it for sure. */
export async function findTranscript(claudeFolder: string, sessionId: string): Promise<string | undefined> {
  if (!/^[\w-]+$/.test(sessionId)) return undefined
  const projects = join(claudeFolder, 'projects')
  const names = await readdir(projects).catch(() => [])
  const candidates = names.map((name) => join(projects, name, `${sessionId}.jsonl`))
  return Promise.any(candidates.map((path) => access(path).then(() => path))).catch(() => undefined)
}
