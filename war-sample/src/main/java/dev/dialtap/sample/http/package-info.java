/** Requests, answers and errors as the gateway's parts hand them to each other, and the HTTP client. */
@NullMarked
package dev.dialtap.sample.http;

import org.jspecify.annotations.NullMarked;
