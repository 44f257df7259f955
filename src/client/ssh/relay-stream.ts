import { Duplex } from 'node:stream'
import type { SshProcess } from './ssh-process'

/** ssh's input and output as one stream that lives as long as ssh does. A lost link is an end, never an error. */
export function relayStream(ssh: SshProcess, firstBytes: Buffer): Duplex {
  const { stdin, stdout } = ssh.child
  const stream = new Duplex({
    read: () => void stdout.resume(),
    write: (chunk: Buffer, _encoding, done) => void stdin.write(chunk, () => done()),
    final(done) {
      stdin.end()
      done()
    },
    destroy(error, done) {
      ssh.end()
      done(error)
    },
  })
  if (firstBytes.length > 0) stream.push(firstBytes)
  stdout.on('data', (chunk: Buffer) => stream.push(chunk) || stdout.pause())
  stream.on('end', () => stream.destroy())
  void ssh.ended.then(() => {
    stream.push(null)
    // A stream notices its end only when it is read.
    stream.read(0)
  })
  return stream
}
