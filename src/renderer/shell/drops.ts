import { isClaude, isLiveTerminal } from '../../core/agent/status'
import { asPaste, commandLine } from '../../core/text'
import { focusPrompt } from '../common/focus'
import { attachImages, isImage, readImage } from '../prompt/images'
import { showError, tell } from '../state/host'
import { selectedAgent } from '../state/host-state'

const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files') ?? false
const pathOf = (file: File) => window.taskdeck.pathOf(file) || file.name

function take(file: File): void {
  const info = selectedAgent()?.info
  if (!info || !isImage(file) || !isClaude(info)) return void tell({ type: 'open-log', path: pathOf(file) })
  // Claude Code's own interface attaches an image whose path is pasted. On another machine, the host must store it first.
  if (isLiveTerminal(info) && info.machine)
    readImage(file).then((image) => tell({ type: 'paste-images', agentId: info.id, images: [image] }), showError)
  else if (isLiveTerminal(info))
    void tell({ type: 'write-terminal', agentId: info.id, data: asPaste(commandLine([pathOf(file)])) })
  else attachImages(info.id, [file])
  focusPrompt()
}

/** An image that is dropped anywhere on the window goes to the agent in view. Any other file is opened as a log. */
export function takeDroppedFiles(): void {
  addEventListener('dragover', (event) => hasFiles(event) && event.preventDefault())
  addEventListener('drop', (event) => {
    if (!hasFiles(event)) return
    event.preventDefault()
    for (const file of event.dataTransfer?.files ?? []) take(file)
  })
}
