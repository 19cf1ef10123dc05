/** Entry encoding, the body budget, and the queues that feed the log file and the application's sinks. */
@NullMarked
package dev.dialtap.log;

import org.jspecify.annotations.NullMarked;
