// The one line that stands for a tool call.
import { startsSubagent, type ToolResult } from '../claude/messages'
import { subjectIn } from '../claude/task-calls'
import { asArray, asNumber, asObject, asText, objectsIn, textsIn, type JsonObject } from '../json'
import { isTodoWriteTool } from '../mcp/todos'
import { clip, oneLine, pathWithin, plural } from '../text'
import { diffSize } from './edits'
import type { ToolUse } from './entries'

const MAX_SUMMARY = 300

function rawTarget(name: string, input: JsonObject, folder: string): string | undefined {
  if (startsSubagent(name)) return asText(input.description)
  if (isTodoWriteTool(name)) return rawTarget('TodoWrite', input, folder)
  switch (name) {
    case 'Grep':
      return `"${asText(input.pattern) ?? ''}"`
    case 'TodoWrite':
      return Array.isArray(input.todos) ? plural(input.todos.length, 'task') : ''
    case 'TaskCreate':
      return subjectIn(input)
    case 'TaskUpdate':
      return `#${asText(input.taskId ?? input.id ?? input.task_id) ?? '?'} ${asText(input.status) ?? ''}`
    case 'AskUserQuestion':
      return asText(objectsIn(input.questions)[0]?.question)
    case 'ExitPlanMode':
      return ''
  }
  const path = asText(input.file_path) ?? asText(input.notebook_path)
  if (path !== undefined) return pathWithin(folder, path)
  return textsIn([input.command, input.pattern, input.url, input.query, ...Object.values(input)])[0]
}

export function targetOf(name: string, input: JsonObject, folder: string): string {
  return clip(oneLine(rawTarget(name, input, folder) ?? ''), MAX_SUMMARY)
}

function firstLine(text: string): string {
  const [line = ''] = text
    .replace(/<\/?tool_use_error>/g, '')
    .trim()
    .split('\n', 1)
  return clip(oneLine(line), MAX_SUMMARY)
}

function count(value: unknown, noun: string, nouns?: string): string | undefined {
  const number = asNumber(value)
  return number === undefined ? undefined : plural(number, noun, nouns)
}

export function outcomeOf({ name, diff, state }: ToolUse, { text, data = {} }: ToolResult): string | undefined {
  if (state !== 'done') return firstLine(text)
  if (diff) return diffSize(diff)
  if (data.backgroundTaskId || data.status === 'async_launched') return 'started in the background'
  if (data.status === 'teammate_spawned') return `joined the team as ${oneLine(asText(data.name) ?? 'a teammate')}`
  switch (name) {
    case 'Read':
      return count(asObject(data.file).numLines, 'line')
    case 'Grep':
      if (data.mode === 'content') return count(data.numLines, 'line')
      return count(data.numMatches, 'match', 'matches') ?? count(data.numFiles, 'file')
    case 'Glob':
      return count(data.numFiles, 'file')
    case 'TaskList':
      return data.tasks ? plural(asArray(data.tasks).length, 'task') : undefined
    case 'AskUserQuestion':
      return firstLine(textsIn(Object.values(asObject(data.answers))).join('; '))
    default:
      return undefined
  }
}
