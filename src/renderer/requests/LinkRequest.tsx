import { isWebLink } from '../../core/text'
import { Literal } from '../common/Literal'
import { Prose } from '../common/Prose'
import { Choices, type Choice } from './Choices'
import { DECLINE, type RequestProps } from './request-props'
import { RequestBody } from './RequestBody'

/** An MCP server wants something done in the browser, such as a login. */
export function LinkRequest({ request: { id, message, url }, isReady, onAnswer }: RequestProps<'link'>) {
  // As the browser will have it: a look-alike host shows as punycode, and a name before an @ is no host.
  const link = isWebLink(url) && URL.canParse(url) ? new URL(url) : undefined
  const accept = () => onAnswer({ type: 'allow' })
  const open = () => {
    window.open(link)
    accept()
  }
  const choices: Choice[] = [
    ...(link
      ? [
          { label: 'Open the link', description: `on ${link.host}`, choose: open },
          { label: 'I will open it myself', choose: accept },
        ]
      : []),
    { label: 'Decline', choose: () => onAnswer(DECLINE) },
  ]
  return (
    <>
      <RequestBody>
        <Prose className="request-message" text={message} />
        <pre>
          <Literal text={url} />
        </pre>
        {!link && <p className="danger">This is not a web link, so Taskdeck will not open it.</p>}
      </RequestBody>
      <Choices requestId={id} isReady={isReady} choices={choices} />
    </>
  )
}
