/**
 * Each command's summary. The file of the same name in this folder exports `define(command: Command): void`, which
 * adds its arguments and action. Only the file of the command that is run gets loaded.
 */
export const COMMANDS: Readonly<Record<string, string>> = {
  demo: 'Generate device logs, and find the sinus hidden in them',
  generate: 'Write synthetic device logs, and print what is planted in them',
  correlate: 'Find the signals, or devices, that move together',
  periodic: 'Find the signals that repeat, and their periods',
  changes: 'Find the pairs of signals whose relationship changed, and when',
  incident: 'Rank what differs between an incident and a baseline',
  rolling: 'Follow the correlation of signals over time',
  head: 'Show how a file is understood: dialect, types, first rows and notes',
  fs: "Work with stored files, as with 'hadoop fs'",
  fsck: 'Check the blocks and replicas of the simulated HDFS',
  datanode: 'List, stop, start or add nodes of the simulated HDFS',
  streaming: 'Run a Hadoop Streaming job',
  install: 'Register the tsmr kernel with Jupyter',
  lab: 'Open JupyterLab on the tutorials',
};
