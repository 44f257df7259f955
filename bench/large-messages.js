// Messages that are far larger than any that a window can draw at once. Each ends in "The end."

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')
const sentence = (n) => `Sentence ${n} has **some** \`marks\` in it, and [a link](https://example.com/${n}) to follow. `
const paragraph = (n) => `${[0, 1, 2, 3, 4].map((more) => sentence(n * 5 + more)).join('')}\n`
const code = (n) =>
  `\`\`\`ts\n${lines(12, (line) => `export const part${n}_${line} = total(items, 'line ${line}')`)}\n\`\`\`\n`
const upTo = (length, text) => `${text.slice(0, text.lastIndexOf('\n\n', length))}\n\nThe end.`

export const STREAMED_REPLY = upTo(
  44_000,
  lines(100, (n) => (n % 3 === 2 ? code(n) : paragraph(n))),
)

function bigWrite() {
  return { file_path: '/code/big.ts', content: lines(100_000, (n) => `export const part${n} = total(items, ${n})`) }
}

/** Each gives the records that a stand-in prints. */
export const LARGE = {
  table: (records) => [
    records.say(
      `| Key | Name | Count | Note |\n| - | - | - | - |\n${lines(2_000, (n) => `| ${n} | \`part${n}\` | **${n * 7}** | A note |`)}\n\nThe end.`,
    ),
  ],
  prose: (records) => [records.say(upTo(450_000, lines(1_100, paragraph)))],
  line: (records) => [records.say(`${lines(5_000, sentence).replaceAll('\n', '').slice(0, 450_000)}\n\nThe end.`)],
  diff: (records) => [...records.tool('Write', bigWrite(), 'File created'), records.say('The end.')],
  request(records) {
    const input = bigWrite()
    const [call] = records.tool('Write', input, '')
    const request = { subtype: 'can_use_tool', tool_name: 'Write', input, tool_use_id: call.message.content[0].id }
    return [records.say('The end.'), call, { type: 'control_request', request_id: 'large', request }]
  },
  title(records) {
    const content = 'A very long title. '.repeat(55_200)
    const todos = [{ content, activeForm: content, status: 'in_progress' }]
    return [...records.tool('TodoWrite', { todos }, 'Written'), records.say('The end.')]
  },
}
