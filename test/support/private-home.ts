import { scratchFolder } from './files';

// No test may touch the user's own store.
process.env.TSMR_HOME = scratchFolder();
