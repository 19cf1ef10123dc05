/** The routes, and the way of a call from its client to a deployment and back. */
@NullMarked
package dev.dialtap.sample.gateway;

import org.jspecify.annotations.NullMarked;
