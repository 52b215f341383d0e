import { formatBytes, formatDuration } from '#dist/src/common/units';
import type { CaseResult, Measurement } from './measure.mts';

function figures(measurement: Measurement | undefined): string {
  if (!measurement) return '';
  const { medianMs, peakBytes } = measurement;
  return formatDuration(medianMs) + (peakBytes ? ` (${formatBytes(peakBytes)})` : '');
}

/** A row for each way of running each case with tsmr, and a column for each peer. */
export function resultTable(results: readonly CaseResult[]): string {
  const peerNames = [...new Set(results.flatMap(({ peers }) => peers.map(({ contender }) => contender)))];
  const ratioHeading = peerNames.length > 0 ? ['Fastest peer / tsmr'] : [];
  const rows = results.flatMap(({ name, tsmr, peers }) =>
    tsmr.map((ours) => {
      const ratio = Math.min(...peers.map(({ medianMs }) => medianMs)) / ours.medianMs;
      return [
        tsmr.length > 1 ? `${name}: ${ours.contender}` : name,
        figures(ours),
        ...peerNames.map((peer) => figures(peers.find(({ contender }) => contender === peer))),
        ...ratioHeading.map(() => (peers.length > 0 ? `**${ratio.toFixed(2)}x**` : '')),
      ];
    }),
  );
  const heading = ['Case', 'tsmr', ...peerNames, ...ratioHeading];
  const alignment = heading.map((_, column) => (column === 0 ? '---' : '---:'));
  return [heading, alignment, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
