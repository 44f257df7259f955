// The better figure of the two peers, as docs/performance.md gives them.
export const PEERS = { fileToScreenMs: 1_455, firstRowMs: 3_442, cpuPercent: 44 }
