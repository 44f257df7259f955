import { useId } from 'react'
import { useShortFolder, useWorkspace } from '../state/workspace'

const RECENTS_SHOWN = 6

export function FolderField({ folder, onChange }: { folder: string; onChange: (folder: string) => void }) {
  const recents = useWorkspace((state) => state.recentFolders)
  const shorten = useShortFolder()
  const id = useId()
  const browse = async () => {
    const picked = await window.taskdeck.pickFolder()
    if (picked) onChange(shorten(picked))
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
              title={recent}
              onClick={() => onChange(shorten(recent))}
            >
              {shorten(recent)}
            </button>
          ))}
        </div>
      )}
    </>
  )
}
