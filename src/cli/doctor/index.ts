import { version } from '../../../package.json'
import { messageOf, oneLine } from '../../core/text'
import { agentChecks } from './agent-checks'
import { missing, type Checks, type Finding } from './finding'
import { windowChecks } from './window-checks'

type Result = { name: string } & Finding

const STATUS_WIDTH = 9
const NAME_WIDTH = 17

async function runCheck([name, check]: [string, Checks[string]]): Promise<Result[]> {
  const finding = await (async () => check())().catch((error: unknown) => missing(messageOf(error), 'Mend that cause.'))
  return finding ? [{ name, ...finding, found: oneLine(finding.found) }] : []
}

function linesOf({ status, name, found, nextStep }: Result): string[] {
  const advice = nextStep ? [`${' '.repeat(STATUS_WIDTH + NAME_WIDTH)}${oneLine(nextStep)}`] : []
  return [`${status.padEnd(STATUS_WIDTH)}${name.padEnd(NAME_WIDTH)}${found}`, ...advice]
}

/** `taskdeck doctor`. Resolves to its exit status. */
export async function examine(appFolder: string, asJson: boolean): Promise<number> {
  const all = { ...(await agentChecks(process.env)), ...windowChecks(appFolder) }
  const checks = (await Promise.all(Object.entries(all).map(runCheck))).flat()
  const lacking = checks.filter(({ status }) => status === 'missing').map(({ name }) => name)
  const heading = `Taskdeck ${version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`
  const verdict = lacking.length === 0 ? 'Nothing is missing.' : `To mend: ${lacking.join(', ')}.`
  const text = [heading, '', ...checks.flatMap(linesOf), '', verdict].join('\n')
  console.log(asJson ? JSON.stringify({ version: 1, taskdeck: version, checks }) : text)
  return lacking.length === 0 ? 0 : 1
}
