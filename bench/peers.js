// The better figure of the two peers, as docs/performance.md gives them.
export const PEERS = { fileToScreenMs: 1_762, firstRowMs: 5_428, cpuPercent: 65.9 }
