/** The routes, and the forwarding of a call to its deployment and of the response back. */
@NullMarked
package dev.dialtap.sample.gateway;

import org.jspecify.annotations.NullMarked;
