// The one line that stands for a tool call.
import { startsSubagent, type ToolResult } from '../formats/events'
import { isTaskTool, subjectIn } from '../formats/claude/task-calls'
import { withMarks } from '../invisibles'
import { asArray, asNumber, asObject, asText, defined, objectsIn, textsIn, type JsonObject } from '../json'
import { isTodoWriteTool } from '../tasks/mcp-todos'
import { clip, oneLine, pathWithin, plural } from '../text'
import { diffSize, type DiffLine } from './diffs'
import type { ToolUse } from './entries'

const MAX_SUMMARY = 300
export const IN_BACKGROUND = 'started in the background'

/** What each of Claude Code's own tools is called on screen. */
const LABELS = new Map(
  Object.entries({
    ...{ Bash: 'Bash', PowerShell: 'PowerShell', Read: 'Read', Write: 'Write', Edit: 'Edit', MultiEdit: 'Edit' },
    ...{ NotebookEdit: 'Edit notebook', Grep: 'Search', Glob: 'Find files', LS: 'List', LSP: 'Look up' },
    ...{ WebFetch: 'Fetch', WebSearch: 'Search the web', ToolSearch: 'Load tools', Skill: 'Skill' },
    ...{ SlashCommand: 'Command', Agent: 'Agent', Task: 'Agent', Workflow: 'Workflow', ListAgents: 'List agents' },
    ...{ SendMessage: 'Message', TeamCreate: 'Form a team', TeamDelete: 'End the team' },
    ...{ AskUserQuestion: 'Question', EnterPlanMode: 'Start planning', ExitPlanMode: 'Propose a plan' },
    ...{ EnterWorktree: 'Enter worktree', ExitWorktree: 'Leave worktree', ReportFindings: 'Report' },
    ...{ TaskCreate: 'Add task', TaskUpdate: 'Update task', TaskGet: 'Read task', TaskList: 'List tasks' },
    ...{ TodoWrite: 'Write the list', Monitor: 'Monitor', TaskOutput: 'Read output', BashOutput: 'Read output' },
    ...{ TaskStop: 'Stop', KillShell: 'Stop', ScheduleWakeup: 'Wake later', CronCreate: 'Schedule' },
    ...{ CronDelete: 'Unschedule', CronList: 'List schedules', ListMcpResourcesTool: 'List resources' },
    ...{ ReadMcpResourceTool: 'Read resource', PushNotification: 'Notify' },
  }),
)

/** An MCP server's tool goes by its server and its own name. */
export function labelOfTool(name: string): string {
  return LABELS.get(name === 'mcp__taskdeck__todo_write' ? 'TodoWrite' : name) ?? name.replace(/^mcp__(.+?)__/, '$1: ')
}

export const isCommand = (name: string) => name === 'Bash' || name === 'PowerShell'

export function fileOf(input: JsonObject, diff: DiffLine[] | undefined): ToolUse['file'] {
  const path = asText(input.file_path) ?? asText(input.notebook_path)
  const line = diff?.find(({ kind }) => kind === 'added' || kind === 'removed')?.number ?? asNumber(input.offset)
  return path ? defined({ path, line }) : undefined
}

/** These say how a call runs, or are in its line in other words. */
const SUMMARISED = ['description', 'timeout', 'run_in_background', 'output_mode', 'max_results', 'questions']

/** What an opened call has to add to its line: for a tool that we do not know, all of its input. */
export function restOfInput({ name, target, file }: ToolUse, input: JsonObject): JsonObject {
  if (!LABELS.has(name)) return input
  const isShown = (field: string, value: unknown) =>
    (SUMMARISED.includes(field) && !isTaskTool(name)) ||
    (typeof value === 'string' && [value, `"${value}"`].some((text) => text === target || text === file?.path)) ||
    (field === 'command' && isCommand(name))
  return Object.fromEntries(Object.entries(input).filter(([field, value]) => !isShown(field, value)))
}

const words = (...some: unknown[]) => textsIn(some).join(' ')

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
      return /^[#\s]*(.*)/.exec(asText(input.plan) ?? '')?.[1]
    case 'Skill':
      return words(input.skill, input.args)
    case 'SendMessage':
      return words(`to ${asText(input.to ?? input.recipient) ?? 'the team'}`, input.summary && '·', input.summary)
    case 'Workflow':
    case 'Monitor':
      return textsIn([input.title, input.description, input.name, input.command])[0]
    case 'ScheduleWakeup':
      return words(count(input.delaySeconds, 'second'), input.reason && '·', input.reason)
    case 'CronCreate':
      return words(input.cron, input.prompt)
    case 'ReportFindings':
      return plural(asArray(input.findings).length, 'finding')
  }
  const path = fileOf(input, undefined)?.path ?? (name === 'LS' ? asText(input.path) : undefined)
  if (path !== undefined) return pathWithin(folder, path)
  return textsIn([input.command, input.pattern, input.url, input.query, ...Object.values(input)])[0]
}

/** Whether a tool's target is a title or a question, and not a command, a path or a pattern. */
export const hasProseTarget = (name: string) =>
  startsSubagent(name) || isTaskTool(name) || ['AskUserQuestion', 'ExitPlanMode'].includes(name)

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
  if (data.backgroundTaskId || data.status === 'async_launched') return IN_BACKGROUND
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
