// npm run bench -- [--quick] [history] [updates] [responsiveness] [stalls] [reading] [scaling] [memory] [host] [checkpoints] [changes] [runs]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { changes } from './measures/changes.js'
import { checkpoints } from './measures/checkpoints.js'
import { history } from './measures/history.js'
import { host } from './measures/host.js'
import { memory } from './measures/memory.js'
import { reading, scaling } from './measures/reading.js'
import { responsiveness } from './measures/responsiveness.js'
import { runs } from './measures/runs.js'
import { stalls } from './measures/stalls.js'
import { updates } from './measures/updates.js'

const MEASURES = {
  history,
  updates,
  responsiveness,
  stalls,
  reading,
  scaling,
  memory,
  host,
  checkpoints,
  changes,
  runs,
}

const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true })
const unknown = positionals.find((name) => !(name in MEASURES))
if (unknown || process.platform !== 'linux') {
  console.error(
    unknown
      ? `There is no measure "${unknown}". There are: ${Object.keys(MEASURES).join(', ')}.`
      : 'The benchmark needs Linux.',
  )
  process.exit(2)
}

const figure = (value, unit) =>
  `${value.toLocaleString('en-US', { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 })} ${unit}`.trim()

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`)
console.log('| Measure | Figure | Baseline | Target | Met |\n| --- | --- | --- | --- | --- |')
const [misses, unchecked] = [[], []]
for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
  for await (const row of MEASURES[name]({ isQuick: values.quick })) {
    const { name: measure, skipped, unit, value, baseline, against, limit, max = baseline * limit } = row
    const shown = skipped ? `**skipped**: ${skipped}` : figure(value, unit)
    const beside = against ? `${figure(baseline, unit)}: ${against}` : ''
    const [hasTarget, isMet] = [row.max !== undefined || Boolean(limit && against), value <= max]
    if (skipped || (limit && !hasTarget)) unchecked.push(measure)
    if (hasTarget && !isMet) misses.push(measure)
    const verdict = hasTarget ? [figure(max, unit), isMet ? 'yes' : '**no**'] : ['', '']
    console.log(`| ${[measure, shown, beside, ...verdict].join(' | ')} |`)
  }
}
for (const [heading, some] of Object.entries({ 'Not checked': unchecked, Missed: misses }))
  if (some.length > 0) console.error([`\n${heading}:`, ...some].join('\n- '))
process.exitCode = misses.length > 0 ? 1 : 0
