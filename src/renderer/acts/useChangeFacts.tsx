import './task-changes.css'
import { useCallback, type ReactNode } from 'react'
import type { AgentInfo } from '../../core/agent/info'
import type { ChangedFile, CommandRun, ScopeChanges } from '../../core/changes/review'
import { clip, messageOf, plural } from '../../core/text'
import { showChanges } from '../changes/show'
import { Literal } from '../common/Literal'
import { useLatestAnswer } from '../common/useLatestAnswer'
import { ask } from '../state/host'
import { FileLine } from './FileLine'
import { shortId } from './task-changes'

const MAX_FILES_SHOWN = 12
const MAX_COMMANDS_SHOWN = 100
const MAX_COMMAND_LENGTH = 400

function Files({ files, onOpen }: { files: ChangedFile[]; onOpen: () => void }) {
  // The keyboard stays in the list, and has the overlay's key for Changes.
  const link = (key: string, label: ReactNode) => (
    <button key={key} className="task-file" tabIndex={-1} onClick={onOpen}>
      {label}
    </button>
  )
  const more = files.length - MAX_FILES_SHOWN
  return [
    ...files
      .slice(0, MAX_FILES_SHOWN)
      .map((file) => link(file.id, <FileLine file={file} note={file.doubt && 'in doubt'} />)),
    more > 0 && link('more', <span className="link">and {plural(more, 'more file')}</span>),
  ]
}

/** Of very many, the latest are shown, and every one that failed. */
function Commands({ commands }: { commands: CommandRun[] }) {
  const shown = commands.filter(
    ({ state }, index) => state === 'failed' || index >= commands.length - MAX_COMMANDS_SHOWN,
  )
  return (
    <>
      {shown.length < commands.length && (
        <p className="muted">{plural(commands.length - shown.length, 'earlier command')} not shown, none failed</p>
      )}
      {shown.map(({ callId, command, state }) => (
        <p key={callId} className="task-command">
          <code>
            <Literal text={clip(command, MAX_COMMAND_LENGTH)} />
          </code>{' '}
          {state !== 'done' && <span className={state === 'failed' ? 'danger' : 'muted'}>{state}</span>}
        </p>
      ))}
    </>
  )
}

/** The rows of a task's details that say what it changed and ran. Undefined if the host has no summary of it. */
export function useChangeFacts({ id: agentId, review }: AgentInfo, scope: string) {
  const summary = review?.scopes[scope]
  const revision = summary?.revision
  const answer = useLatestAnswer<{ scope: string; changes?: ScopeChanges; error?: string }>(
    useCallback(async () => {
      if (revision === undefined) return undefined
      return ask({ type: 'read-changes', agentId, scope }).then(
        (changes) => ({ scope, changes }),
        (error) => ({ scope, error: messageOf(error) }),
      )
    }, [agentId, scope, revision]),
  )
  if (!summary) return undefined
  const { changes, error } = answer?.scope === scope ? answer : {}
  const { files = [], commands = [], notes = [], places = [] } = changes ?? {}
  const { commit } = summary
  const facts: [string, ReactNode][] = [
    ['Files', error ?? (files.length > 0 && <Files files={files} onOpen={() => showChanges(agentId, scope)} />)],
    ['Commands', commands.length > 0 && <Commands commands={commands} />],
    ['Commit', commit && `${shortId(commit.id)}${commit.isOurs ? '' : ', not made by Taskdeck'}`],
    ['Note', [...places, ...notes].join('\n')],
  ]
  return { facts, isReading: answer?.scope !== scope }
}
