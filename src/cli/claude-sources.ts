// The sources of `taskdeck tasks` that lie in Claude's folder.
import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { isTaskFileName } from '../core/formats/claude/task-files'
import { claudeFolder } from '../host/system/environment'
import { Catalog } from '../host/sessions/catalog'
import { ClaudeFolderReader, ListFolderReader } from '../host/sessions/folder-readers'
import { SessionReader } from '../host/sessions/session-reader'
import type { Source } from './task-sources'

const CLAUDE_FOLDER_SIGNS = ['tasks', 'projects', 'todos', 'sessions', 'teams']

export async function folderSource(path: string): Promise<Source> {
  const names = await readdir(path)
  const isList = names.some(isTaskFileName) || names.every((name) => name.startsWith('.'))
  const isClaudeFolder = names.some((name) => CLAUDE_FOLDER_SIGNS.includes(name))
  if (!isList && !isClaudeFolder) {
    const hint = CLAUDE_FOLDER_SIGNS.includes(basename(path)) ? '; name the folder above it, or something in it' : ''
    throw new Error(`it is neither a list folder nor a Claude folder${hint}`)
  }
  const reader = isList ? new ListFolderReader(path) : new ClaudeFolderReader(path)
  return () => reader.read()
}

export function sessionSource(sessionId: string): Source {
  const folder = claudeFolder(process.env)
  const reader = new SessionReader(folder, sessionId)
  return async (isFinal) => {
    const contents = await reader.read()
    if (isFinal && !reader.isKnown) throw new Error(`${join(folder, 'projects')} has no such session`)
    return contents
  }
}

export function latestUnfinishedSource(): Source {
  const catalog = new Catalog(claudeFolder(process.env))
  let followed: Source | undefined
  return async (isFinal) => {
    if (followed) return followed(isFinal)
    const found = await catalog.latestUnfinished(process.cwd())
    followed = found && sessionSource(found.id)
    return found?.contents ?? { lists: [], warnings: ['no session in this folder has an unfinished list'] }
  }
}
