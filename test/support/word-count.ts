/** The result of the published WordCount run on Hadoop: 26 lines of `hello World!` and 30 of `Goodbye Life?`. */
export const WORD_COUNT = {
  output: 'Goodbye\t30\nLife?\t30\nWorld!\t26\nhello\t26\n',
  counters: {
    'Job Counters': { 'Launched map tasks': 1, 'Launched reduce tasks': 1 },
    'Map-Reduce Framework': {
      'Map input records': 56,
      'Map output records': 112,
      'Combine input records': 112,
      'Combine output records': 4,
      'Reduce input groups': 4,
      'Reduce input records': 4,
      'Reduce output records': 4,
      'Shuffled Maps': 1,
      'Merged Map outputs': 1,
      'Failed Shuffles': 0,
    },
    'File Input Format Counters': { 'Bytes Read': 758 },
    'File Output Format Counters': { 'Bytes Written': 39 },
  },
};
