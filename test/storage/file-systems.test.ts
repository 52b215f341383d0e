import { scratchFolder } from '../support/files';
import { fileSystemSuite, hadoopFileSystemSuite } from './conformance';

let folders = 0;
const simulatedFolder = async () => `hdfs:///suite/${folders++}`;

fileSystemSuite('The local disk', async () => scratchFolder());
fileSystemSuite('The simulated HDFS', simulatedFolder);
hadoopFileSystemSuite('The simulated HDFS', simulatedFolder);
