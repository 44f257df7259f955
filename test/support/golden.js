// What a tab shows, as text that does not change from run to run.
import { fileURLToPath } from 'node:url'

export const goldenPath = (name) => fileURLToPath(new URL(`../fixtures/golden/${name}.txt`, import.meta.url))

const MAX_TEXT = 60
const short = (text) => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}… (${text.length})` : text)
const isBlank = (value) => value === undefined || value === null || value === false || value.length === 0
const shortened = (_key, value) => (typeof value === 'string' ? short(value) : value)

function line(indent, label, fields) {
  const given = Object.entries(fields).filter(([, value]) => !isBlank(value))
  return [`${indent}${label}`, ...given.map(([name, value]) => `${name}=${JSON.stringify(value, shortened)}`)].join(' ')
}

const picked = (object, names) => Object.fromEntries(names.split(' ').map((name) => [name, object[name]]))

function taskLine(task, hasTimes) {
  const { sessionId, subagent } = task.claim ?? {}
  return line('    ', `task ${task.id}`, {
    ...picked(task, 'content status owner formerOwner blockedBy activeForm priority beganAtCall effort'),
    claim: sessionId && [sessionId, subagent?.description].filter(Boolean),
    ...(hasTimes && picked(task, 'workedMs untimed')),
  })
}

export function entryLine(entry) {
  const { diff, problem } = entry
  return line('  ', entry.kind, {
    ...picked(
      entry,
      'parentCallId name target state outcome from text detail streaming isError isWarning abandonedWith',
    ),
    diff: diff?.map(({ kind }) => kind[0]).join(''),
    problem: problem && [problem.kind, problem.cause],
  })
}

/** `hasTimes`: its times come from its records, and not from the clock. */
export function describeAgent(agent, { hasTimes }) {
  const info = agent.info()
  const lists = agent.lists().filter(({ current, tasks }) => current || tasks.length > 0)
  return [
    line('  ', 'state', {
      ...picked(info, 'kind status model mode taskTools costUsd contextTokens contextWindow backgroundWork phase'),
      problem: info.problem?.kind,
      link: info.link && [info.link.scope, info.link.isCertain],
      team: info.team?.members.map(({ name, state }) => `${name} ${state}`),
      requests: info.requests?.map(({ kind }) => kind),
    }),
    ...lists.flatMap((list) => [
      line('  ', 'list', picked(list, 'id source scope current working wiped subagent parent unseenIds')),
      ...list.tasks.map((task) => taskLine(task, hasTimes)),
    ]),
    ...agent.entries().map(entryLine),
  ].join('\n')
}
