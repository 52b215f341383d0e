import { backendSuite } from './conformance';

backendSuite('this machine, over real HDFS', 'local');
