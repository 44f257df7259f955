// The program that ssh runs to ask a question. It passes the question to `askpass.ts`, and prints the answer.
import { connect } from 'node:net'

const [socketPath = '', prompt = ''] = process.argv.slice(2)

process.exitCode = 1
const socket = connect(socketPath)
socket.write(`${JSON.stringify({ prompt, hint: process.env.SSH_ASKPASS_PROMPT })}\n`)
socket.on('data', (answer) => {
  process.exitCode = 0
  process.stdout.write(answer)
})
socket.on('error', () => (process.exitCode = 1))
