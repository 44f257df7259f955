import { useId } from 'react'
import { onKeys, stepThrough } from '../common/keys'
import { useShortFolder, useHostState } from '../state/host-state'

const RECENTS_SHOWN = 6

export function FolderField({ folder, onChange }: { folder: string; onChange: (folder: string) => void }) {
  const recents = useHostState((state) => state.recentFolders)
  const shorten = useShortFolder()
  const id = useId()
  const browse = async () => {
    const picked = await window.taskdeck.pickFolder()
    if (picked) onChange(shorten(picked))
  }
  const recall = (step: number) => {
    const at = recents.map(shorten).indexOf(folder)
    const recent = stepThrough(recents, at === -1 ? -Math.max(0, step) : at, step)
    if (recent) onChange(shorten(recent))
  }

  return (
    <>
      <label htmlFor={id}>Folder</label>
      <div className="folder-field">
        <input
          id={id}
          className="field"
          value={folder}
          placeholder="~/code/project"
          required
          autoFocus
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={(event) => onKeys(event, { ArrowDown: () => recall(1), ArrowUp: () => recall(-1) })}
        />
        <button type="button" className="button" onClick={() => void browse()}>
          Browse…
        </button>
      </div>
      {recents.length > 0 && (
        <div className="recent-folders" role="group" aria-label="Recent folders">
          {recents.slice(0, RECENTS_SHOWN).map((recent) => (
            <button
              key={recent}
              type="button"
              className="chip truncate"
              // Not a Tab stop: the field's arrows reach these, and the fields below stay the same number of Tabs away.
              tabIndex={-1}
              title={recent}
              onClick={() => onChange(shorten(recent))}
            >
              {shorten(recent)}
            </button>
          ))}
          <kbd aria-hidden>↑ ↓</kbd>
        </div>
      )}
    </>
  )
}
