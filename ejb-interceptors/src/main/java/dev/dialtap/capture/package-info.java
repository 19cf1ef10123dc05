/** What is taken from a request: claims, headers, session id and the masked URI. */
@NullMarked
package dev.dialtap.capture;

import org.jspecify.annotations.NullMarked;
