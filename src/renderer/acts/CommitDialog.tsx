import { useState } from 'react'
import type { Committed } from '../../core/changes/review'
import { isTaskScope } from '../../core/changes/scopes'
import { plural } from '../../core/text'
import { Dialog } from '../common/Dialog'
import { Literal } from '../common/Literal'
import { ask } from '../state/host'
import { ActForm } from './ActForm'
import { closeAct } from './open'
import { PreviewBody } from './PreviewBody'
import { shortId } from './task-changes'
import { useActPreview } from './useActPreview'

function titleFor(scope: string | undefined): string {
  if (scope === undefined) return 'Commit each completed task'
  return isTaskScope(scope) ? 'Commit this task' : 'Commit these changes'
}

function Commits({ commits }: { commits: Committed[] }) {
  return (
    <>
      <p>Made {plural(commits.length, 'commit')}.</p>
      <ul className="act-list selectable">
        {commits.map(({ commit, subject }) => (
          <li key={commit}>
            <code className="muted">{shortId(commit)}</code> <Literal text={subject} by="phrase" />
          </li>
        ))}
      </ul>
    </>
  )
}

export function CommitDialog({ agentId, scope }: { agentId: string; scope?: string }) {
  const state = useActPreview({ type: 'preview-commit', agentId, scope })
  /** The subjects that the person has edited, by scope, so that they outlive a new preview. */
  const [messages, setMessages] = useState<Record<string, string>>({})
  const count = state.preview?.parts.length ?? 0

  return (
    <Dialog title={titleFor(scope)} onClose={closeAct}>
      <ActForm
        {...state}
        action={count > 1 ? `Make ${plural(count, 'commit')}` : 'Commit'}
        underWay="Committing…"
        carryOut={async (accepted) => {
          const { commits, notes } = await ask({ type: 'commit', agentId, scope, messages, ...accepted })
          return { summary: <Commits commits={commits} />, notes }
        }}
      >
        <PreviewBody
          state={state}
          heading={(part, index) => (
            <input
              className="field"
              aria-label={count > 1 ? `Subject ${index + 1}` : 'Subject'}
              required
              pattern=".*\S.*"
              value={messages[part.scope] ?? part.subject}
              onChange={({ target }) => setMessages({ ...messages, [part.scope]: target.value })}
            />
          )}
        />
      </ActForm>
    </Dialog>
  )
}
