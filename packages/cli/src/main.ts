import { main } from './program';
import { tuneRuntime } from './tuning';

tuneRuntime();
void main();
