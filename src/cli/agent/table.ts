import type { AgentRow } from '../../core/protocol/results'
import { clip, oneLine } from '../../core/text'

const SHORT_ID = 8
const MAX_CELL = 60

const processOf = ({ running, kept }: AgentRow) => (!running ? '-' : kept ? 'kept' : 'with window')

export function agentsAsTable(agents: AgentRow[]): string {
  if (agents.length === 0) return 'No agents.'
  const rows = agents.map((agent) => {
    const { id, name, title = '', status, folder, summary } = agent
    return [id.slice(0, SHORT_ID), name, status, processOf(agent), folder, title, clip(summary, MAX_CELL)]
  })
  return asTable([['ID', 'NAME', 'STATUS', 'RUNNING', 'FOLDER', 'TITLE', 'TASKS'], ...rows])
}

export function asTable(rows: string[][]): string {
  const all = rows.map((row) => row.map(oneLine))
  const widthOf = (column: number) => Math.max(...all.map((row) => row[column]?.length ?? 0))
  const lineOf = (row: string[]) => row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ')
  return all.map((row) => lineOf(row).trimEnd()).join('\n')
}
