export const ROOT = 'hdfs:///';

// No listing of the root shows these two. Each has a folder for every process that uses it.

/** Output that is not committed yet. */
export const STAGING = 'hdfs:///.staging';

/** Temporary datasets. */
export const TEMPORARY = 'hdfs:///.temporary';
