/** The request, response and error types that the gateway's parts share, and the HTTP client. */
@NullMarked
package dev.dialtap.sample.http;

import org.jspecify.annotations.NullMarked;
