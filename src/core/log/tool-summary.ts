// The one line that stands for a tool call.
import { startsSubagent, type ToolResult } from '../formats/events'
import { isTaskTool, subjectIn } from '../formats/claude/task-calls'
import { withMarks } from '../invisibles'
import { asArray, asNumber, asObject, asText, objectsIn, textsIn, type JsonObject } from '../json'
import { isTodoWriteTool } from '../tasks/mcp-todos'
import { clip, oneLine, pathWithin, plural } from '../text'
import { diffSize } from './diffs'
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

/** Whether a tool's target is a title or a question, and not a command, a path or a pattern. */
export const hasProseTarget = (name: string) => startsSubagent(name) || isTaskTool(name) || name === 'AskUserQuestion'

export function targetOf(name: string, input: JsonObject, folder: string): string {
  const target = clip((rawTarget(name, input, folder) ?? '').trim(), MAX_SUMMARY)
  return oneLine(hasProseTarget(name) ? target : withMarks(target))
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

/** Claude Code counts what follows a file's last line break as one more line, although it is empty. */
function linesRead({ numLines, startLine = 1, totalLines, content }: JsonObject): number | undefined {
  const lines = asNumber(numLines)
  if (!lines || typeof content !== 'string') return lines
  const reachesEnd = totalLines === undefined || Number(startLine) + lines > Number(totalLines)
  const hasEmptyLast = content.split('\n').length === lines && (content === '' || content.endsWith('\n'))
  return reachesEnd && hasEmptyLast ? lines - 1 : lines
}

export function outcomeOf({ name, diff, state }: ToolUse, { text, data = {} }: ToolResult): string | undefined {
  if (state !== 'done') return firstLine(text)
  if (diff) return diffSize(diff)
  if (data.backgroundTaskId || data.status === 'async_launched') return 'started in the background'
  if (data.status === 'teammate_spawned') return `joined the team as ${oneLine(asText(data.name) ?? 'a teammate')}`
  switch (name) {
    case 'Read':
      return count(linesRead(asObject(data.file)), 'line')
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
