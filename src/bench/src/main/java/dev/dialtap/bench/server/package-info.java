/** The application that each variant deploys. */
@NullMarked
package dev.dialtap.bench.server;

import org.jspecify.annotations.NullMarked;
