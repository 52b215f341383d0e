#!/usr/bin/env node
import '../common/node-version';
import { join } from 'node:path';
import { precompiledLoader } from './precompiled';

precompiledLoader()(join(__dirname, 'program.js'));
