/** The built-in deployments, which stand in for a model and for an agent. */
@NullMarked
package dev.dialtap.sample.inspector;

import org.jspecify.annotations.NullMarked;
