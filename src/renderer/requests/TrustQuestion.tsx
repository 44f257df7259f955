import { groupBy } from '../../core/group-by'
import { useAgentId } from '../agent/agent-id'
import { Literal } from '../common/Literal'
import { useAgent, useShortFolder } from '../state/host-state'
import { Choices, type Choice } from './Choices'
import { DECLINE, type RequestProps } from './request-props'
import { RequestBody } from './RequestBody'

export function TrustQuestion({ request: { id, folder, findings }, isReady, onAnswer }: RequestProps<'trust'>) {
  const shorten = useShortFolder(useAgent(useAgentId(), ({ info }) => info.machine))
  const choices: Choice[] = [
    { label: 'Trust', choose: () => onAnswer({ type: 'trust', answer: 'trusted' }) },
    {
      label: "Start without the folder's settings",
      description: 'none of this runs, and its CLAUDE.md and deny rules are not read',
      choose: () => onAnswer({ type: 'trust', answer: 'restricted' }),
    },
    { label: 'Cancel', choose: () => onAnswer(DECLINE) },
  ]
  return (
    <>
      <RequestBody>
        <p>
          In{' '}
          <code>
            <Literal text={shorten(folder)} />
          </code>
          , Claude Code would run or allow the following without asking you.
        </p>
        {[...groupBy(findings, ({ file }) => file)].map(([file, found]) => (
          <div key={file} className="findings">
            <h3>
              <Literal text={shorten(file)} />
            </h3>
            <dl className="tool-input">
              {found.map(({ kind, detail }, index) => (
                <div key={index}>
                  <dt>
                    <Literal text={kind} />
                  </dt>
                  <dd>
                    <pre>
                      <Literal text={detail} />
                    </pre>
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </RequestBody>
      <Choices requestId={id} isReady={isReady} choices={choices} />
    </>
  )
}
