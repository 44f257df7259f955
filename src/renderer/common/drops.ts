import { tell } from '../state/host'

const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files') ?? false

/** A file that is dropped anywhere on the window is opened as a log. */
export function openDroppedFiles(): void {
  addEventListener('dragover', (event) => hasFiles(event) && event.preventDefault())
  addEventListener('drop', (event) => {
    if (!hasFiles(event)) return
    event.preventDefault()
    for (const file of event.dataTransfer?.files ?? [])
      void tell({ type: 'open-log', path: window.taskdeck.pathOf(file) || file.name })
  })
}
